#standardSQL
-- BigQuery. Heart failure discharges; the score goes to the transitions-of-care team at discharge_ts.
create or replace table `clinical_ml.hf_readmit_features`
partition by date(discharge_ts) as

with idx as (
  select * from `edw.hf_index_stays`
  where discharge_disposition != 'EXPIRED'
),

labs as (
  select
    i.encounter_id,
    array_agg(l.sodium ignore nulls order by l.resulted_ts desc limit 1)[safe_offset(0)] as na_last,
    array_agg(l.creatinine ignore nulls order by l.resulted_ts desc limit 1)[safe_offset(0)] as cr_last,
    array_agg(l.creatinine ignore nulls order by l.resulted_ts limit 1)[safe_offset(0)] as cr_first,
    array_agg(l.bun ignore nulls order by l.resulted_ts desc limit 1)[safe_offset(0)] as bun_last,
    array_agg(l.nt_probnp ignore nulls order by l.resulted_ts desc limit 1)[safe_offset(0)] as bnp_last,
    max(l.nt_probnp) as bnp_peak,
    min(l.hemoglobin) as hgb_min
  from idx i
  join `edw.lab_panels` l
    on l.patient_id = i.patient_id and l.resulted_ts between i.admit_ts and i.discharge_ts
  group by 1
),

prior_use as (
  select
    i.encounter_id,
    countif(v.visit_class = 'INPATIENT') as n_ip,
    countif(v.visit_class = 'ED' and v.visit_end_ts >= timestamp_sub(i.admit_ts, interval 180 day)) as n_ed,
    max(if(v.visit_class = 'INPATIENT', v.visit_end_ts, null)) as last_ip_end
  from idx i
  join `edw.visits` v
    on v.patient_id = i.patient_id
   and v.visit_end_ts < i.admit_ts
   and v.visit_end_ts >= timestamp_sub(i.admit_ts, interval 365 day)
  group by 1
),

echo as (
  select i.encounter_id, e.lvef
  from idx i
  join `edw.echo_reports` e on e.patient_id = i.patient_id
  where e.lvef is not null
  qualify row_number() over (partition by i.encounter_id order by e.report_ts desc) = 1
),

wards as (
  select discharge_unit, avg(readmit_30d) as r
  from idx
  group by 1
)

select
  i.encounter_id,
  i.discharge_ts,
  timestamp_diff(i.discharge_ts, i.admit_ts, hour) / 24 as los_days,
  safe_divide(i.icu_hours, timestamp_diff(i.discharge_ts, i.admit_ts, hour)) as icu_fraction,
  if(extract(dayofweek from i.discharge_ts at time zone 'America/Chicago') in (1, 7), 1, 0) as weekend_discharge,
  if(i.discharge_disposition = 'SNF', 1, 0) as to_skilled_nursing,
  least(i.charlson_index, 10) as charlson_capped,
  if(i.discharge_med_count >= 10, 1, 0) as polypharmacy,
  i.discharge_weight / pow(i.height / 100, 2) as bmi,
  safe_divide(i.admit_weight - i.discharge_weight, i.admit_weight) * 100 as weight_loss_pct,
  i.furosemide_dose / i.discharge_weight as loop_dose_per_kg,
  i.sbp - i.dbp as pulse_pressure,
  safe_divide(i.heart_rate, i.sbp) as shock_index,
  if(i.temperature >= 38.0, 1, 0) as febrile_at_discharge,
  if(l.na_last < 135, 1, 0) as hyponatremia,
  l.cr_last - l.cr_first as creatinine_change,
  safe_divide(l.bun_last, l.cr_last) as bun_cr_ratio,
  safe.ln(l.bnp_last) as log_probnp,
  1 - safe_divide(l.bnp_last, l.bnp_peak) as probnp_drop,
  l.hgb_min as hemoglobin_nadir,
  ifnull(u.n_ip, 0) as admissions_12m,
  ifnull(u.n_ed, 0) as ed_visits_6m,
  ifnull(timestamp_diff(i.admit_ts, u.last_ip_end, day), 365) as days_since_last_stay,
  e.lvef as ejection_fraction,
  case when e.lvef <= 40 then 'HFrEF' when e.lvef < 50 then 'HFmrEF' when e.lvef >= 50 then 'HFpEF' end as hf_phenotype,
  w.r as unit_case_mix,
  if(i.followup_booked, 1, 0) as has_followup,
  case when i.race in ('Black', 'American Indian') then 2 else 0 end
    + if(i.lives_alone, 1, 0) as outreach_points,
  i.readmit_30d
from idx i
left join labs l using (encounter_id)
left join prior_use u using (encounter_id)
left join echo e using (encounter_id)
left join wards w using (discharge_unit);
