#standardSQL
-- BigQuery. 30-day readmission, adult medicine. One row per stay, scored at discharge.
create or replace table `analytics.readmit_features`
partition by date(discharge_ts) as

with stays as (
  select * from `ehr.inpatient_stays`
  where discharge_ts is not null and disposition != 'EXPIRED'
),

labs as (
  select
    s.stay_id,
    array_agg(l.sodium ignore nulls order by l.resulted_ts desc limit 1)[safe_offset(0)] as na,
    array_agg(l.creatinine ignore nulls order by l.resulted_ts desc limit 1)[safe_offset(0)] as cr_last,
    array_agg(l.creatinine ignore nulls order by l.resulted_ts limit 1)[safe_offset(0)] as cr_first,
    min(l.hemoglobin) as hgb_min,
    max(l.glucose) as glu_max,
    min(l.albumin) as alb_min,
    avg(l.sodium - l.chloride - l.bicarbonate) as gap
  from stays s
  join `ehr.lab_panels` l
    on l.patient_id = s.patient_id
   and l.resulted_ts between s.admit_ts and s.discharge_ts
  group by s.stay_id
),

ed as (
  select
    s.stay_id,
    countif(timestamp_diff(s.admit_ts, e.ed_arrival_ts, day) between 1 and 180) as n_180,
    countif(abs(timestamp_diff(s.discharge_ts, e.ed_arrival_ts, day)) <= 14) as n_14
  from stays s
  join `ehr.ed_visits` e on e.patient_id = s.patient_id
  group by s.stay_id
),

meds as (
  select
    stay_id,
    count(distinct rxnorm_code) as n_meds,
    logical_or(drug_class in ('ANTICOAGULANT', 'INSULIN', 'OPIOID')) as high_alert
  from `ehr.discharge_prescriptions`
  group by stay_id
)

select
  s.stay_id,
  s.discharge_ts,

  timestamp_diff(s.discharge_ts, s.admit_ts, hour) / 24 as los_days,
  if(s.admit_type = 'EMERGENCY', 1, 0) as emergency_admit,
  safe_divide(s.icu_hours, timestamp_diff(s.discharge_ts, s.admit_ts, minute) / 60) as icu_share_of_stay,
  if(extract(dayofweek from s.discharge_ts at time zone 'America/Chicago') in (1, 7), 1, 0) as weekend_discharge,
  if(s.disposition = 'AMA', 1, 0) as left_against_advice,
  substr(s.admitting_dx, 1, 3) as dx_category,
  s.charlson_index as comorbidity_burden,
  s.charlson_index * s.unit_code as care_intensity,

  count(*) over (
    partition by s.patient_id order by unix_seconds(s.admit_ts)
    range between 31536000 preceding and 1 preceding
  ) as admissions_prior_year,
  timestamp_diff(s.admit_ts, lag(s.discharge_ts) over pt, day) as days_since_last_stay,
  coalesce(ed.n_180, 0) as ed_visits_180d,
  coalesce(ed.n_14, 0) as ed_visits_14d,
  avg(s.readmit_30d) over (partition by s.attending_id) as attending_case_mix,

  s.admit_weight / pow(s.height / 100, 2) as bmi,
  safe_divide(s.discharge_weight - s.admit_weight, s.admit_weight) as weight_change_frac,
  safe_divide(s.last_pulse, s.last_sbp) as shock_index,
  (s.last_sbp + 2 * s.last_dbp) / 3 as mean_arterial_pressure,

  if(labs.na < 135, 1, 0) as hyponatremia,
  safe_divide(labs.cr_last, labs.cr_first) as creatinine_ratio,
  if(labs.cr_last > 2.0, 1, 0) as renal_impairment,
  labs.hgb_min as hemoglobin_nadir,
  if(labs.glu_max > 10, 1, 0) as hyperglycemia,
  if(labs.alb_min < 35, 1, 0) as low_albumin,
  labs.gap as mean_anion_gap,

  coalesce(meds.n_meds, 0) as discharge_med_count,
  cast(coalesce(meds.high_alert, false) as int64) as high_alert_med,

  s.readmit_30d
from stays s
left join labs on labs.stay_id = s.stay_id
left join ed on ed.stay_id = s.stay_id
left join meds on meds.stay_id = s.stay_id
window pt as (partition by s.patient_id order by s.admit_ts);
