stay_id: Identifier of the index heart failure stay
patient_id: Patient identifier
admit_ts: Admission timestamp
discharge_ts: Discharge timestamp; the prediction is made at this time
admit_source: Route of admission (ED, CLINIC, TRANSFER)
discharge_disposition: Where the patient was discharged to (HOME, HOME_HEALTH, SNF, EXPIRED)
icu_hours: Time in intensive care during the stay, hours
charlson_index: Charlson comorbidity index from the problem list at admission
lvef: Left ventricular ejection fraction on the latest echo before discharge, percent
height: Height, cm
admit_weight: Weight on admission, kg
discharge_weight: Weight on the morning of discharge, kg
clinic_dry_weight: Dry weight set at the last clinic visit before admission, lb
sbp: Last systolic blood pressure before discharge, mmHg
dbp: Last diastolic blood pressure before discharge, mmHg
heart_rate: Last heart rate before discharge, beats per minute
furosemide_dose: Furosemide-equivalent dose on the discharge prescription, mg per day
booked_followup_date: Date of the follow-up appointment as booked on the discharge paperwork
lives_alone: True if the patient lives alone, from the admission assessment
race: Self-reported race
resulted_ts: Time the lab result was released
sodium: Serum sodium, mmol/L
creatinine: Serum creatinine, mg/dL
bun: Blood urea nitrogen, mg/dL
nt_probnp: NT-proBNP, pg/mL
hemoglobin: Haemoglobin, g/dL
encounter_class: INPATIENT, ED or OUTPATIENT
encounter_end_ts: Time the encounter ended
fill_date: Date a prescription was dispensed by a community pharmacy
drug_class: Therapeutic class of the dispensed drug
readmit_30d: 1 if the patient had an unplanned readmission within 30 days of discharge
