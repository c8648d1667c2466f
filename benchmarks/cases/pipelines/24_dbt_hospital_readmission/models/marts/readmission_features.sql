{{ config(tags=['ml']) }}

with stays as (
    select * from {{ ref('stg_stays') }}
),

ed as (
    select * from {{ ref('int_ed_use') }}
)

select
    s.stay_id,
    extract(epoch from s.discharged_at - s.admitted_at) / 86400.0 as length_of_stay_days,
    s.icu_hours / nullif(extract(epoch from s.discharged_at - s.admitted_at) / 3600.0, 0) as icu_share,
    case when s.admission_type = 'EMERGENCY' then 1 else 0 end as is_emergency,
    case when extract(isodow from s.discharged_at) in (6, 7) then 1 else 0 end as weekend_discharge,
    s.weight / nullif(power(s.height / 100.0, 2), 0) as bmi,
    s.systolic_bp - s.diastolic_bp as pulse_pressure,
    s.heart_rate * 1.0 / nullif(s.systolic_bp, 0) as shock_index,
    s.creatinine_discharge / nullif(s.creatinine_admit, 0) as creatinine_ratio,
    2 * s.sodium + s.glucose + s.bun / 2.8 as serum_osmolarity,
    s.bun / nullif(s.creatinine_discharge, 0) as bun_to_creatinine,
    case when s.sodium < 135 then 1 else 0 end as hyponatraemia,
    case when s.haemoglobin < 10 then 1 else 0 end as low_haemoglobin,
    s.meds_on_discharge - s.meds_on_admission as net_new_meds,
    case when s.meds_on_discharge >= 10 then 1 else 0 end as heavy_polypharmacy,
    s.drg * (1 + s.charlson_index) as case_complexity,
    least(s.charlson_index, 6) as charlson_capped,
    case when s.lives_alone and not s.followup_booked then 1 else 0 end as alone_without_followup,
    case when s.lives_alone then 0 else 1 end
        + case when s.registration_group <> 'NONE' then 1 else 0 end as support_score,
    ed.visits_180d as ed_visits_180d,
    ed.ambulance_365d as ambulance_arrivals_365d,
    extract(epoch from s.discharged_at - ed.latest_arrival) / 86400.0 as days_since_ed_visit,
    row_number() over (partition by s.patient_id order by s.admitted_at) - 1 as prior_stays,
    extract(epoch from s.admitted_at
        - lag(s.discharged_at) over (partition by s.patient_id order by s.admitted_at)) / 86400.0 as days_since_last_discharge,
    s.readmitted_30d
from stays s
left join ed on ed.stay_id = s.stay_id
