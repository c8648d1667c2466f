patient_id: Patient identifier
session_date: Date of the treatment being scored
admitted_30d: Unplanned hospital admission in the 30 days following the treatment (1/0)
pre_weight: Weight before treatment, kg
post_weight: Weight after treatment, kg
dry_weight: Prescribed target weight on the day, kg
height: Height, cm
uf_volume: Fluid removed during the treatment, L
uf_goal: Fluid removal programmed on the machine, mL
delivered_time: Time actually on dialysis, minutes
prescribed_time: Prescribed treatment length, hours
blood_flow: Mean blood pump speed, mL/min
bun_pre: Point-of-care urea nitrogen at the start of treatment, mg/dL
bun_post: Point-of-care urea nitrogen at the end of treatment, mg/dL
sbp_pre: Seated systolic pressure before treatment, mmHg
dbp_pre: Seated diastolic pressure before treatment, mmHg
sbp_nadir: Lowest systolic pressure during treatment, mmHg
temp_pre: Temperature before treatment, degrees Celsius
albumin: Monthly serum albumin, g/L; blank except at the first treatment after it is reported
calcium: Monthly total calcium, mg/dL; blank except at the first treatment after it is reported
phosphate: Monthly serum phosphate, mg/dL; blank except at the first treatment after it is reported
hemoglobin: Monthly haemoglobin, g/dL; blank except at the first treatment after it is reported
epo_weekly: Current epoetin prescription, IU per week
first_dialysis_date: Date of first ever dialysis
access_type: Vascular access used (AVF, AVG or CVC)
last_discharge_date: Most recent hospital discharge before this treatment
