with source as (
    select * from {{ source('ehr', 'encounters') }}
)

select
    encounter_id,
    patient_id,
    admit_ts,
    discharge_ts,
    age,
    ward_code,
    med_count,
    sbp,
    dbp,
    pulse,
    admit_wt,
    discharge_wt,
    height / 100.0 as height_m,
    extract(epoch from discharge_ts - admit_ts) / 86400.0 as los_days,
    case when lower(ethnic_group) like 'black%' then 1.159 else 1.0 end as renal_coef,
    readmitted_30d
from source
where admit_ts >= '{{ var("cohort_start") }}'
