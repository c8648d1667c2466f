encounter_id: Key of the index heart failure stay
patient_id: Enterprise patient key
admit_ts: Admission timestamp of the index stay
discharge_ts: Discharge timestamp of the index stay
discharge_disposition: Destination at discharge (HOME, HOME_HEALTH, SNF, EXPIRED)
discharge_unit: Nursing unit the patient left from
icu_hours: Time in intensive care during the stay, hours
charlson_index: Charlson comorbidity index from the problem list at admission, points
discharge_med_count: Number of medicines on the discharge list
admit_weight: First weight of the stay, kg
discharge_weight: Last weight of the stay, kg
height: Height, cm
furosemide_dose: Furosemide-equivalent dose on the discharge list, mg per day
sbp: Last systolic pressure before discharge, mmHg
dbp: Last diastolic pressure before discharge, mmHg
heart_rate: Last heart rate before discharge, beats per minute
temperature: Last oral temperature before discharge, degrees Fahrenheit
followup_booked: True if a clinic visit had been booked before the patient left
race: Self-reported race from registration
lives_alone: True if the admission assessment says the patient lives alone
resulted_ts: Timestamp the lab panel was released
sodium: Serum sodium, mmol/L
creatinine: Serum creatinine, mg/dL
bun: Blood urea nitrogen, mg/dL
nt_probnp: NT-proBNP, pg/mL
hemoglobin: Hemoglobin, g/dL
visit_class: Type of visit (INPATIENT, ED, CLINIC)
visit_end_ts: Timestamp the visit ended
report_ts: Timestamp the echocardiogram report was signed; the table holds all inpatient and outpatient studies
lvef: Left ventricular ejection fraction, percent
readmit_30d: 1 if the patient had an unplanned readmission within 30 days of discharge
