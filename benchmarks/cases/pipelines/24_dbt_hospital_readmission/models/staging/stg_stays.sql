select
    stay_id, patient_id, admitted_at, discharged_at, admission_type,
    icu_hours, weight, height, systolic_bp, diastolic_bp, heart_rate,
    creatinine_admit, creatinine_discharge, sodium, glucose, bun, haemoglobin,
    meds_on_admission, meds_on_discharge, drg, charlson_index,
    lives_alone, followup_booked,
    religion as registration_group,
    readmitted_30d
from {{ source('ehr', 'stays') }}
where discharged_at is not null
