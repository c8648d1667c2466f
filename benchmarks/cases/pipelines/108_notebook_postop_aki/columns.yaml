case_id: Surgical case identifier.
surgery_start: Timestamp of skin incision.
surgery_end: Timestamp of skin closure, when the prediction is made.
urgency: Booking category (elective, urgent, emergency).
asa_class: ASA physical status at pre-operative assessment, ordinal 1 (healthy) to 5 (moribund).
procedure_code: Five-digit billing code identifying the booked procedure.
weight: Pre-operative body weight, kg.
height: Pre-operative height, cm.
diabetes: 1 if diabetes was on the pre-operative problem list, else 0.
heart_failure: 1 if heart failure was on the pre-operative problem list, else 0.
hypertension: 1 if hypertension was on the pre-operative problem list, else 0.
creat_clinic: Serum creatinine from the referring clinic about three months before surgery, mg/dL.
creat_preop: Serum creatinine on the morning of surgery, before incision, micromol/L.
hb_preop: Haemoglobin before incision, g/L.
hb_closure: Point-of-care haemoglobin during wound closure, g/L.
albumin: Pre-operative serum albumin, g/L.
map_baseline: Mean arterial pressure before induction, mmHg.
map_nadir: Lowest mean arterial pressure during surgery, mmHg.
time_map_lt65: Time during surgery with mean arterial pressure below 65 mmHg, minutes.
crystalloid: Crystalloid given during surgery, mL.
red_cells: Packed red cells given during surgery, mL.
blood_loss: Estimated blood loss during surgery, mL.
urine: Urine output during surgery, mL.
norad_total: Total noradrenaline given during surgery, mg.
discharge_time: Timestamp of discharge from hospital.
admit_time: Timestamp of admission to hospital.
lactate: Arterial lactate result, mmol/L (one row per result, whole admission).
result_time: Timestamp at which the lactate result became available.
aki_7d: Target. 1 if KDIGO acute kidney injury developed within seven days after surgery, else 0.
