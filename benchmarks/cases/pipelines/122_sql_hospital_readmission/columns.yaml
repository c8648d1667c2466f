stay_id: Inpatient stay identifier.
patient_id: Enterprise patient identifier.
admit_ts: Timestamp of inpatient admission.
discharge_ts: Timestamp of discharge from the stay.
readmit_30d: 1 if the patient had an unplanned readmission within 30 days of discharge, else 0.
admit_type: EMERGENCY, URGENT or ELECTIVE.
admit_dx_group: Clinical grouping of the admitting diagnosis.
discharge_unit: Nursing unit the patient was discharged from.
disposition: Destination recorded at discharge (HOME, HOME_HEALTH, SNF, AMA, EXPIRED).
icu_hours: Time spent in intensive care during the stay, hours.
charlson_index: Charlson comorbidity index (not age-adjusted) from the problem list at admission, points.
home_med_count: Number of medications on the admission reconciliation.
discharge_med_count: Number of medications on the discharge list.
height_cm: Height, centimetres.
triage_weight: Body weight recorded on arrival, pounds.
discharge_weight_kg: Last body weight before discharge, kilograms.
last_heart_rate: Last heart rate before discharge, beats per minute.
last_sbp: Last systolic blood pressure before discharge, mmHg.
last_dbp: Last diastolic blood pressure before discharge, mmHg.
lives_alone: True if the admission nursing assessment says the patient lives alone.
race_code: Self-reported race (WHITE, BLACK, ASIAN, AIAN, OTHER).
ed_arrival_ts: Timestamp of arrival for an emergency department visit.
appt_ts: Scheduled time of an outpatient appointment.
appt_status: Status set at the time of the appointment (ATTENDED, NO_SHOW) or CANCELLED.
appt_specialty: Specialty of the clinic, e.g. PRIMARY_CARE or CARDIOLOGY.
resulted_ts: Timestamp at which the lab panel was released to the chart.
sodium: Serum sodium, mmol/L.
chloride: Serum chloride, mmol/L.
bicarbonate: Serum bicarbonate, mmol/L.
bun: Blood urea nitrogen, mg/dL.
creatinine: Serum creatinine, mg/dL.
hemoglobin: Haemoglobin, g/dL.
