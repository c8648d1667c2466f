{{ config(materialized='table', tags=['ml']) }}

with stays as (
    select * from {{ ref('stg_encounters') }}
),

labs as (
    select * from {{ ref('stg_chemistry') }}
),

final as (
    select
        s.encounter_id,
        s.age,
        s.los_days,
        labs.anion_gap,
        {{ safe_ratio('s.admit_wt', 'power(s.height_m, 2)') }} as bmi,
        s.discharge_wt - s.admit_wt as weight_change,
        s.sbp - s.dbp as pulse_pressure,
        (s.sbp + 2 * s.dbp) / 3.0 as mean_arterial_pressure,
        {{ safe_ratio('s.pulse', 's.sbp') }} as shock_index,
        175 * power(labs.creatinine_max, -1.154) * power(s.age, -0.203) * s.renal_coef as egfr,
        (labs.creatinine_max - labs.creatinine_min >= 0.3)::int as creatinine_swing,
        (labs.sodium_min < 135)::int as hyponatraemia,
        (s.med_count >= {{ var('polypharmacy_threshold') }})::int as polypharmacy,
        {{ safe_ratio('labs.n_panels', 's.los_days') }} as panels_per_day,
        row_number() over (partition by s.patient_id order by s.admit_ts) - 1 as prior_stays,
        {# null when the patient has a single stay #}
        lead(s.admit_ts::date) over (partition by s.patient_id order by s.admit_ts)
            - s.discharge_ts::date as days_between_stays,
        s.readmitted_30d
    from stays s
    left join labs on labs.encounter_id = s.encounter_id
)

select * from final
