case_id: Identifier of the on-pump cardiac operation
aki_72h: 1 if KDIGO acute kidney injury developed within 72 hours after surgery_end, else 0
admitted_at: Time of hospital admission
surgery_start: Time of first incision
surgery_end: Time the patient left theatre; the moment of scoring
angiogram_at: Time of the last coronary angiogram before surgery; blank if none
contrast_volume: Contrast given at that angiogram, mL
weight: Weight before surgery, kg
height: Height, cm
urgency: Booking priority (elective, urgent, emergency)
diabetes: 1 if diabetes was diagnosed before surgery, else 0
hypertension: 1 if hypertension was diagnosed before surgery, else 0
copd: 1 if chronic obstructive pulmonary disease was diagnosed before surgery, else 0
pvd: 1 if peripheral vascular disease was diagnosed before surgery, else 0
ef: Ejection fraction before surgery, percent (0-100)
gp_creatinine: Median serum creatinine in primary care in the year before admission, mg/dL
reported_at: Time the laboratory result was reported; results cover the whole hospital stay
creat: Serum creatinine, micromol/L
urea: Serum urea, mmol/L
potassium: Serum potassium, mmol/L
bypass_time: Time on cardiopulmonary bypass, minutes
clamp_time: Aortic cross-clamp time, minutes
pump_flow: Mean bypass pump flow, L/min
map_under_65: Time in theatre with mean arterial pressure below 65 mmHg, minutes
preop_sbp: Systolic blood pressure before induction, mmHg
preop_dbp: Diastolic blood pressure before induction, mmHg
lowest_map: Lowest mean arterial pressure in theatre, mmHg
preop_hb: Haemoglobin before surgery, g/L
nadir_hb: Lowest haemoglobin in theatre, g/L
urine_out: Urine output in theatre, mL
crystalloid: Crystalloid given in theatre, mL
red_cells: Packed red cells transfused in theatre, number of bags (about 280 mL each)
blood_loss: Estimated blood loss in theatre, mL
norad_total: Total noradrenaline given in theatre, mg
peak_lactate: Highest lactate in theatre, mmol/L
redo: 1 if the patient had had cardiac surgery before, else 0
iabp: 1 if a balloon pump was in place before surgery, else 0
icu_los: Length of the postoperative intensive care stay, days
