case_id: Surgical case identifier
age: Age on the day of surgery, years
weight: Weight at pre-assessment, kg
height: Height at pre-assessment, cm
asa_class: ASA physical status, 1 to 5
diabetes: 1 if diabetes was recorded at pre-assessment
hypertension: 1 if hypertension was recorded at pre-assessment
heart_failure: 1 if heart failure was recorded at pre-assessment
urgency: Booking category (elective, expedited, emergency)
procedure_group: Procedure family as booked
admit_time: Time of hospital admission
incision_time: Time of first incision
theatre_out_time: Time the patient left theatre, when the score is calculated
discharge_time: Time of discharge from hospital
preop_creatinine: Last serum creatinine before surgery, umol/L
preop_urea: Last serum urea before surgery, mmol/L
preop_sodium: Last serum sodium before surgery, mmol/L
preop_chloride: Last serum chloride before surgery, mmol/L
preop_bicarbonate: Last serum bicarbonate before surgery, mmol/L
preop_hb: Last haemoglobin before surgery, g/L
closing_hb: Haemoglobin on the last blood gas run in theatre, g/L
pod1_creatinine: Serum creatinine on the first morning after surgery, umol/L
preop_sbp: Systolic blood pressure at pre-assessment, mmHg
preop_dbp: Diastolic blood pressure at pre-assessment, mmHg
lowest_map: Lowest mean arterial pressure in theatre, mmHg
time_map_below_65: Time in theatre with mean arterial pressure under 65 mmHg, minutes
crystalloid: Crystalloid given in theatre, mL
colloid: Colloid given in theatre, mL
rbc_units: Number of red cell units transfused in theatre (about 280 mL each)
urine_output: Urine collected in theatre, mL
blood_loss: Estimated blood loss in theatre, mL
norepinephrine_total: Total norepinephrine given in theatre, mg
aki_7d: 1 if KDIGO stage 1 or worse acute kidney injury developed within 7 days after surgery, else 0
