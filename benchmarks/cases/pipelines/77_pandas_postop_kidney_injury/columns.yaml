case_id: Identifier of the surgical admission.
admit_time: Time of hospital admission.
surgery_start: Time of incision.
surgery_end: Time the patient left theatre; the moment of prediction.
discharge_time: Time of hospital discharge.
result_time: Time a creatinine result was released; the extract runs from admission to discharge.
creatinine: Serum creatinine, micromol/L.
weight: Body weight at pre-operative assessment, kg.
height: Height, cm.
asa_class: ASA physical status assigned before surgery, 1 to 5.
urgency: Booking category (elective, urgent, emergency).
diabetes: 1 if diabetes was on the problem list before surgery, else 0.
hypertension: 1 if hypertension was on the problem list before surgery, else 0.
heart_failure: 1 if heart failure was on the problem list before surgery, else 0.
known_ckd: 1 if chronic kidney disease was on the problem list before surgery, else 0.
sbp: Last pre-operative systolic blood pressure, mmHg.
dbp: Last pre-operative diastolic blood pressure, mmHg.
heart_rate: Last pre-operative heart rate, beats per minute.
sodium: Pre-operative serum sodium, mmol/L.
chloride: Pre-operative serum chloride, mmol/L.
bicarbonate: Pre-operative serum bicarbonate, mmol/L.
bun: Pre-operative blood urea nitrogen, mg/dL.
glucose: Pre-operative serum glucose, mg/dL.
calcium: Pre-operative total serum calcium, mg/dL.
albumin: Pre-operative serum albumin, g/L.
neutrophils: Pre-operative neutrophil count, 10^9/L.
lymphocytes: Pre-operative lymphocyte count, 10^9/L.
map_below_65: Time during surgery with mean arterial pressure under 65 mmHg, minutes.
lowest_map: Lowest mean arterial pressure during surgery, mmHg.
urine_out: Urine output during surgery, mL.
blood_loss: Estimated blood loss during surgery, mL.
crystalloid: Crystalloid infused during surgery, litres.
blood_given: Blood products given during surgery, mL.
norepinephrine: Total norepinephrine given during surgery, mg.
aki_7d: Target; 1 if KDIGO acute kidney injury developed in the 7 days after surgery_end, else 0.
