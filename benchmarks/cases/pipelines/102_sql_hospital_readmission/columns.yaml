stay_id: Inpatient stay identifier.
patient_id: Pseudonymised patient identifier.
admit_ts: Timestamp of inpatient admission.
discharge_ts: Timestamp of discharge, when the risk score is produced.
admission_type: EMERGENCY, ELECTIVE or TRANSFER.
discharge_ward: Code of the ward the patient was discharged from.
icu_hours: Time spent in intensive care during the stay, hours.
home_med_count: Number of medications the patient was taking on admission.
discharge_med_count: Number of medications on the discharge prescription.
followup_booked: True if a clinic appointment had been booked before the patient left.
lives_alone: True if the admission assessment records that the patient lives alone.
payer: Payer class recorded at registration (COMMERCIAL, PUBLIC, SELF_PAY).
race: Self-reported race (WHITE, BLACK, ASIAN, AIAN, OTHER).
height: Height on admission, cm.
admit_weight: Weight on admission, from the nursing assessment, kg.
discharge_weight: Last bed-scale weight before discharge, lb.
heart_rate: Last heart rate before discharge, beats per minute.
systolic_bp: Last systolic blood pressure before discharge, mmHg.
diastolic_bp: Last diastolic blood pressure before discharge, mmHg.
ed_arrival_ts: Timestamp of arrival for an emergency department visit (one row per visit, all dates).
resulted_ts: Timestamp at which the lab panel was released to the chart.
sodium: Serum sodium, mmol/L.
chloride: Serum chloride, mmol/L.
bicarbonate: Serum bicarbonate, mmol/L.
glucose: Serum glucose, mg/dL.
bun: Blood urea nitrogen, mg/dL.
creatinine: Serum creatinine, mg/dL.
hemoglobin: Hemoglobin concentration, g/dL.
neutrophils: Absolute neutrophil count, 10^9 cells/L.
lymphocytes: Absolute lymphocyte count, 10^9 cells/L.
readmit_30d: Target. 1 if the patient had an unplanned readmission within 30 days after discharge, else 0.
