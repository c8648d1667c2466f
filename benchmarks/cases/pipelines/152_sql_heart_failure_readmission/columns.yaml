stay_id: Index heart failure admission
patient_id: Enterprise patient key
admitted_at: Admission timestamp of the index stay
discharged_at: Discharge timestamp of the index stay
disposition: Discharge destination (HOME, HOME_HEALTH, SNF, EXPIRED)
icu_hours: Hours in intensive care during the index stay
height: Height, cm
admit_weight: First ward weight of the stay, kg
discharge_weight: Ward weight on the morning of discharge, kg
clinic_dry_weight: Dry weight set at the last clinic visit before admission, lb
total_intake: Charted fluid intake over the stay, mL
total_output: Charted fluid output over the stay, mL
sbp: Last systolic blood pressure before discharge, mmHg
dbp: Last diastolic blood pressure before discharge, mmHg
heart_rate: Last heart rate before discharge, beats per minute
lvef: Left ventricular ejection fraction on the latest echo before discharge, percent (5 to 80)
furosemide_dose: Oral furosemide on the discharge prescription, mg per day, 0 if none
torsemide_dose: Oral torsemide on the discharge prescription, mg per day, 0 if none
bumetanide_dose: Oral bumetanide on the discharge prescription, mg per day, 0 if none
discharge_med_count: Number of medicines on the discharge list
post_acute_paid: Claims paid for services in the 30 days following discharge, USD
resulted_at: Time the lab panel was reported
sodium: Serum sodium, mmol/L
creatinine: Serum creatinine, mg/dL
bun: Blood urea nitrogen, mg/dL
nt_probnp: NT-proBNP, pg/mL
hemoglobin: Hemoglobin, g/dL
encounter_class: INPATIENT, EMERGENCY, CARDIOLOGY_CLINIC or OTHER
started_at: Start of a completed encounter
ended_at: End of a completed encounter
readmitted_30d: 1 if there was an unplanned admission within 30 days of discharge
