stay_id: Inpatient stay identifier
patient_id: Pseudonymised patient identifier
admit_ts: Time of admission (UTC)
discharge_ts: Time of discharge (UTC); the prediction is made at this time
admission_type: EMERGENCY, URGENT or ELECTIVE
icu_hours: Time spent in intensive care during the stay, hours
charlson_index: Charlson comorbidity index from the problem list at admission, points, not age-adjusted
height: Height, cm
admit_weight: Weight at admission, kg
discharge_weight: Last weight before discharge, kg
heart_rate: Last heart rate before discharge, beats/min
systolic_bp: Last systolic pressure before discharge, mmHg
diastolic_bp: Last diastolic pressure before discharge, mmHg
meds_at_admission: Number of medicines on the admission reconciliation
meds_at_discharge: Number of medicines on the discharge prescription
lives_alone: Patient lives alone, from the nursing intake
followup_booked: A clinic appointment had been booked before the patient left
religion: Religious affiliation recorded at registration
resulted_ts: Time the lab panel was reported (UTC)
creatinine: Serum creatinine, umol/L
sodium: Serum sodium, mmol/L
hemoglobin: Hemoglobin, g/L
albumin: Serum albumin, g/dL
glucose: Plasma glucose, mmol/L
ed_arrival_ts: Time of arrival at the emergency department (UTC)
readmit_30d: 1 if the patient had an unplanned admission within 30 days of discharge
