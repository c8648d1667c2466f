stay_id: Identifier of the index inpatient stay.
patient_key: Pseudonymised patient identifier.
admit_ts: Admission timestamp of the index stay, UTC.
discharge_ts: Discharge timestamp of the index stay, UTC; the time of scoring.
admit_type: Route of admission (EMERGENCY, ELECTIVE, TRANSFER).
icu_hours: Hours spent in intensive care during the index stay.
charlson_index: Charlson comorbidity index without age points, from the problem list at admission.
meds_at_admission: Number of regular medicines at admission.
meds_at_discharge: Number of regular medicines on the discharge prescription.
height: Height measured at admission, cm.
admit_weight: Weight measured at admission, kg.
discharge_weight: Weight from the ward scale on the morning of discharge, lb.
last_heart_rate: Last heart rate before discharge, beats per minute.
last_sbp: Last systolic blood pressure before discharge, mmHg.
last_dbp: Last diastolic blood pressure before discharge, mmHg.
lives_alone: 1 if the admission assessment records that the patient lives alone, else 0.
no_transport: 1 if the admission assessment records no means of getting to appointments, else 0.
ethnic_group: Self-reported race or ethnicity.
followup_booked_for: Date of the follow-up appointment as printed on the discharge papers; null if none was booked by discharge.
drg_code: Working diagnosis-related group assigned during the stay.
ward_code: Discharging ward.
visit_class: Class of a hospital visit (INPATIENT, ED, OUTPATIENT).
visit_start_ts: Start of the visit, UTC.
visit_end_ts: End of the visit, UTC.
resulted_ts: Time a blood panel was reported, UTC; panels from all of the patient's inpatient and outpatient visits are held.
sodium: Serum sodium, mmol/L.
chloride: Serum chloride, mmol/L.
bicarbonate: Serum bicarbonate, mmol/L.
bun: Blood urea nitrogen, mg/dL.
creatinine: Serum creatinine, mg/dL.
glucose: Serum glucose, mg/dL.
hemoglobin: Hemoglobin, g/dL.
albumin: Serum albumin, g/dL.
readmit_30d: Target. 1 if there was an unplanned readmission within 30 days of discharge, else 0.
