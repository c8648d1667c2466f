stay_id: Inpatient stay identifier
patient_id: Pseudonymised patient identifier
admit_ts: Time of inpatient admission, UTC
discharge_ts: Time of discharge, UTC; the moment of prediction
discharged_alive: True if the patient left hospital alive
admit_type: Admission route (EMERGENCY, ELECTIVE, TRANSFER)
icu_hours: Time spent in intensive care during this stay, hours
disposition: Discharge destination set in the discharge order (HOME, HHA, SNF, AMA)
disposition_id: Billing code for the discharge destination (1 home, 3 skilled nursing, 6 home health, 7 left against advice)
charlson: Charlson comorbidity index from the problem list at admission, points, without the age component
ward_code: Code of the discharging ward
admit_weight: Body weight on admission, kg
discharge_weight: Last body weight before discharge, kg
height: Height measured on admission, cm
last_hr: Last heart rate before discharge, beats per minute
last_sbp: Last systolic blood pressure before discharge, mmHg
last_dbp: Last diastolic blood pressure before discharge, mmHg
n_discharge_meds: Number of medicines on the discharge prescription
n_home_meds: Number of medicines taken before admission
lives_alone: True if the patient reported living alone at admission
has_pcp: True if a primary care provider was on file at admission
omb_group: Self-reported race and ethnicity (W White, B Black, H Hispanic, A Asian, N Native American, O other)
ed_arrival_ts: Arrival time of an emergency department visit, UTC; the table holds all visits up to the extract date
resulted_ts: Time the lab panel was released to the chart, UTC
creat: Serum creatinine, mg/dL
bun: Blood urea nitrogen, mg/dL
sodium: Serum sodium, mmol/L
chloride: Serum chloride, mmol/L
bicarb: Serum bicarbonate, mmol/L
calcium: Total serum calcium, mg/dL
albumin: Serum albumin, g/L
hgb: Hemoglobin, g/dL
readmit_30d: Target; 1 if the patient had an unplanned readmission within 30 days after this discharge
