encounter_id: Identifier of the index heart failure stay
patient_id: Enterprise patient identifier
admit_ts: Time of admission for the index stay (UTC)
discharge_ts: Time of discharge from the index stay (UTC); the moment of scoring
readmit_30d: 1 if there was an unplanned readmission within 30 days of discharge, else 0
ward_code: Code of the discharging ward
icu_hours: Time in intensive care during the stay, hours
height: Height, cm
admit_weight: Weight on admission, kg
discharge_weight: Weight on the morning of discharge, kg
clinic_dry_weight: Dry weight recorded at the last clinic visit before admission, lb
sbp: Last systolic blood pressure before discharge, mmHg
dbp: Last diastolic blood pressure before discharge, mmHg
heart_rate: Last heart rate before discharge, beats per minute
lvef: Left ventricular ejection fraction on the last echo before discharge, percent (0-100)
fluid_in: Total fluid intake over the stay, mL
fluid_out: Total fluid output over the stay, mL
furosemide_dose: Oral furosemide on the discharge prescription, mg per day
torsemide_dose: Oral torsemide on the discharge prescription, mg per day
bumetanide_dose: Oral bumetanide on the discharge prescription, mg per day
discharge_med_count: Number of medicines on the discharge prescription
home_med_count: Number of medicines taken before admission
lives_alone: True if the admission screen records that the patient lives alone
no_transport: True if the admission screen records no transport to appointments
race: Self-reported race (WHITE, BLACK, ASIAN, AIAN, NHPI, OTHER)
resulted_ts: Time the lab panel was released to the chart (UTC)
sodium: Serum sodium, mmol/L
creatinine: Serum creatinine, mg/dL
bun: Blood urea nitrogen, mg/dL
nt_probnp: NT-proBNP, pg/mL
hemoglobin: Hemoglobin, g/dL
visit_class: Kind of attended visit (INPATIENT, ED, CARDIOLOGY, PRIMARY)
visit_ts: Time the patient checked in for the visit (UTC)
