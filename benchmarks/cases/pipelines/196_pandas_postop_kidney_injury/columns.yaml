case_id: Operation identifier
procedure_code: Main procedure code
urgency: elective, urgent or emergency
weight: Pre-operative weight (kg)
height: Height (cm)
preop_creatinine: Last serum creatinine before surgery (umol/L)
preop_albumin: Last serum albumin before surgery (g/L)
preop_hb: Last haemoglobin before surgery (g/L)
hba1c: Pre-operative HbA1c (mmol/mol)
lvef: Pre-operative ejection fraction (%)
last_contrast_time: Time of the last iodinated contrast study before surgery
incision_time: Time of skin incision
closure_time: Time of skin closure
icu_arrival: Time the patient arrived in ICU from theatre
bypass_time: Duration of cardiopulmonary bypass (minutes)
clamp_time: Duration of aortic cross-clamp (minutes)
pump_flow: Mean bypass pump flow (L/min)
nadir_hb: Lowest haemoglobin on bypass (g/L)
sao2: Mean arterial oxygen saturation on bypass (%)
crystalloid: Crystalloid given in theatre (mL)
rbc_units: Red cell units transfused in theatre (about 280 mL each)
urine_output: Urine output in theatre (mL)
blood_loss: Estimated blood loss in theatre (mL)
noradrenaline_total: Total noradrenaline given in theatre (mg)
charted_at: Time of the monitor reading, one per minute
art_map: Mean arterial pressure (mmHg)
cvp: Central venous pressure (mmHg)
result_time: Time the lab result became available; the table covers the whole hospital stay
lactate: Blood lactate (mmol/L)
glucose: Blood glucose (mmol/L)
creatinine: Serum creatinine (umol/L)
aki_72h: 1 if KDIGO acute kidney injury develops within 72 hours of ICU arrival
