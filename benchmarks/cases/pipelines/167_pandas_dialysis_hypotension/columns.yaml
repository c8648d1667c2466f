patient_id: Renal unit patient key
session_start: Time the patient is connected to the machine
first_dialysis_date: Date of the patient's first maintenance dialysis
height: Height, cm
dry_weight: Target weight on the current prescription, kg
pre_weight: Weight on arrival, kg
post_weight: Weight at the end of the session, kg
uf_goal: Fluid removal programmed for the session, mL
prescribed_time: Prescribed session length, minutes
pre_sbp: Seated systolic pressure on arrival, mmHg
pre_dbp: Seated diastolic pressure on arrival, mmHg
pre_pulse: Pulse on arrival, beats per minute
pre_temp: Tympanic temperature on arrival, degrees C
nadir_sbp: Lowest systolic pressure during the session, mmHg
dialysate_sodium: Prescribed dialysate sodium, mmol/L
dialysate_temp: Prescribed dialysate temperature, degrees C
diabetes: 1 if diabetes is on the problem list at the session
bp_meds_today: Number of antihypertensives taken that day before arrival
result_time: Time the monthly blood results were released
serum_sodium: Serum sodium, mmol/L
serum_calcium: Total serum calcium, mg/dL
albumin: Serum albumin, g/L
idh_event: 1 if systolic pressure fell below 90 mmHg during the session
