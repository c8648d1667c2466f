case_id: Surgical case number
patient_id: Patient key
or_in: Time the patient entered the operating room
or_out: Time the patient left the operating room
hospital_discharge: Time of discharge from hospital
procedure_group: Procedure family (colorectal, vascular, hepatobiliary and so on)
asa_class: ASA physical status, 1 to 5
urgency: elective, urgent or emergency
weight: Pre-operative weight, kg
height: Height, cm
preop_creatinine: Last serum creatinine before surgery, umol/L
preop_hb: Last haemoglobin before surgery, g/L
end_hb: Haemoglobin on the last blood gas in the operating room, g/dL
preop_albumin: Last serum albumin before surgery, g/L
preop_glucose: Glucose on the morning of surgery, mmol/L
preop_sodium: Last serum sodium before surgery, mmol/L
preop_urea: Last serum urea before surgery, mmol/L
baseline_map: Mean arterial pressure at the pre-assessment clinic, mmHg
diabetes: 1 if diabetes is listed at pre-assessment
hypertension: 1 if hypertension is listed at pre-assessment
heart_failure: 1 if heart failure is listed at pre-assessment
crystalloid: Crystalloid given during surgery, mL
blood_given: Blood products given during surgery, mL
blood_loss: Estimated blood loss during surgery, mL
urine_output: Urine output during surgery, mL
norepinephrine_total: Total norepinephrine given during surgery, mg
map_value: Intra-operative mean arterial pressure, one reading per minute, mmHg
heart_rate: Intra-operative heart rate, one reading per minute, beats per minute
result_time: Time a creatinine result was reported; covers all inpatient and outpatient tests
creatinine: Serum creatinine result, umol/L
aki_7d: 1 if KDIGO acute kidney injury developed in the 7 days after surgery
