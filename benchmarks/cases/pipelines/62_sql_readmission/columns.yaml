stay_id: Inpatient stay identifier
patient_id: Enterprise patient identifier
attending_id: Identifier of the discharging physician
admit_ts: Time of admission
discharge_ts: Time of discharge, when the risk score is produced
admit_type: EMERGENCY, URGENT or ELECTIVE
disposition: Disposition on the discharge order (HOME, SNF, REHAB, AMA, EXPIRED)
icu_hours: Hours of the stay spent in intensive care
admitting_dx: ICD-10-CM diagnosis entered at admission
charlson_index: Charlson comorbidity index (unadjusted) from the problem list at admission
unit_code: Numeric code of the discharging ward in the bed management system (e.g. 410, 522)
admit_weight: Weight at admission, kg
discharge_weight: Last weight before discharge, kg
height: Height, cm
last_pulse: Last heart rate before discharge, beats/min
last_sbp: Last systolic pressure before discharge, mmHg
last_dbp: Last diastolic pressure before discharge, mmHg
resulted_ts: Time the lab panel was released to the chart
sodium: Serum sodium, mmol/L
chloride: Serum chloride, mmol/L
bicarbonate: Serum bicarbonate, mmol/L
creatinine: Serum creatinine, umol/L
hemoglobin: Hemoglobin, g/L
glucose: Plasma glucose, mmol/L
albumin: Serum albumin, g/L
ed_arrival_ts: Time of arrival for an emergency department visit
rxnorm_code: RxNorm code of a drug on the discharge prescription, signed before the patient leaves
drug_class: Therapeutic class of the prescribed drug
readmit_30d: 1 if the patient had an unplanned admission within 30 days of this discharge
