stay_id: Identifier of the inpatient stay
patient_key: Pseudonymised patient identifier
admit_ts: Time of admission (UTC)
discharge_ts: Time of discharge (UTC); the score is computed at this moment
disposition: Discharge disposition (HOME, SNF, AMA against medical advice, EXPIRED)
admit_type: EMERGENCY, URGENT or ELECTIVE
ward_cd: Code of the discharging ward
icu_hours: Time in intensive care during the stay, hours
charlson: Charlson comorbidity index from the problem list at admission, points
drg_code: Working diagnosis-related group assigned at admission, a three-digit category code stored as an integer
meds_in: Number of regular medicines at admission
meds_out: Number of regular medicines on the discharge prescription
height: Height, cm
admit_weight: Weight on admission, kg
discharge_weight: Bed-scale weight on the morning of discharge, lb
pulse: Last heart rate before discharge, beats per minute
sbp: Last systolic blood pressure before discharge, mmHg
dbp: Last diastolic blood pressure before discharge, mmHg
followup_booked_for: Planned clinic date as printed on the discharge instructions; not updated afterwards
lives_alone: True if the admission assessment records that the patient lives alone
no_transport: True if the admission assessment records no access to transport
race_cd: Self-reported race (WHT, BLK, ASN, AIAN, NHPI, OTH)
ed_arrival_ts: Arrival time of an emergency department visit (UTC); one row for every visit on record
resulted_ts: Time the lab panel was released to the chart (UTC)
sodium: Serum sodium, mmol/L
hgb: Hemoglobin, g/dL
bun: Blood urea nitrogen, mg/dL
creat: Serum creatinine, mg/dL
albumin: Serum albumin, g/L
calcium: Total serum calcium, mg/dL
neut_abs: Neutrophil count, 10^9/L
lymph_abs: Lymphocyte count, 10^9/L
readmit_30d: Target; 1 if the patient had an unplanned readmission within 30 days of this discharge
