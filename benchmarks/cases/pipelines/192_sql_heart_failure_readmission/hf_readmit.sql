#standardSQL
/* Heart failure 30-day readmission. BigQuery.
   The model runs when the patient is discharged and feeds the nurse call-back list. */
create or replace table `clinical_ml.hf_readmit_features`
partition by date(discharge_ts) as

with stays as (
  select * from `ehr.hf_index_stays`
  where discharge_disposition != 'EXPIRED'
),

labs as (
  select
    s.stay_id,
    array_agg(l.sodium ignore nulls order by l.resulted_ts desc limit 1)[safe_offset(0)] as na_last,
    array_agg(l.creatinine ignore nulls order by l.resulted_ts desc limit 1)[safe_offset(0)] as cr_last,
    array_agg(l.creatinine ignore nulls order by l.resulted_ts limit 1)[safe_offset(0)] as cr_first,
    array_agg(l.bun ignore nulls order by l.resulted_ts desc limit 1)[safe_offset(0)] as bun_last,
    array_agg(l.nt_probnp ignore nulls order by l.resulted_ts desc limit 1)[safe_offset(0)] as bnp_last,
    max(l.nt_probnp) as bnp_peak,
    min(l.hemoglobin) as hb_min
  from stays s
  join `ehr.lab_panels` l
    on l.patient_id = s.patient_id
   and l.resulted_ts between s.admit_ts and s.discharge_ts
  group by s.stay_id
),

history as (
  select
    s.stay_id,
    countif(e.encounter_class = 'INPATIENT') as n_ip,
    countif(e.encounter_class = 'ED') as n_ed,
    max(if(e.encounter_class = 'INPATIENT', e.encounter_end_ts, null)) as last_ip_end
  from stays s
  join `ehr.encounters` e
    on e.patient_id = s.patient_id
   and e.encounter_end_ts < s.admit_ts
   and e.encounter_end_ts >= timestamp_sub(s.admit_ts, interval 365 day)
  group by s.stay_id
),

fills as (
  select s.stay_id, count(distinct f.drug_class) as n_classes
  from stays s
  join `ehr.pharmacy_fills` f
    on f.patient_id = s.patient_id
   and abs(date_diff(f.fill_date, date(s.discharge_ts), day)) <= 30
  group by s.stay_id
)

select
  s.stay_id,
  s.discharge_ts,

  timestamp_diff(s.discharge_ts, s.admit_ts, hour) / 24 as los_days,
  safe_divide(s.icu_hours, timestamp_diff(s.discharge_ts, s.admit_ts, hour)) as icu_fraction,
  if(s.admit_source = 'ED', 1, 0) as emergency_admission,
  if(extract(dayofweek from s.discharge_ts at time zone 'America/Chicago') in (1, 7), 1, 0) as weekend_discharge,
  if(s.discharge_disposition = 'SNF', 1, 0) as to_nursing_facility,
  s.charlson_index as comorbidity_score,
  if(s.lvef <= 40, 1, 0) as reduced_ef,

  safe_divide(s.discharge_weight, pow(s.height / 100, 2)) as bmi,
  safe_divide(s.admit_weight - s.discharge_weight, s.admit_weight) as weight_loss_frac,
  s.discharge_weight - s.clinic_dry_weight as excess_over_dry_weight,
  s.sbp - s.dbp as pulse_pressure,
  (s.sbp + 2 * s.dbp) / 3 as mean_arterial_pressure,
  safe_divide(s.heart_rate, s.sbp) as shock_index,
  s.heart_rate + s.sbp - s.discharge_weight as haemodynamic_load,

  if(labs.na_last < 135, 1, 0) as hyponatraemia,
  labs.cr_last - labs.cr_first as creatinine_change,
  safe_divide(labs.bun_last, labs.cr_last) as bun_creatinine_ratio,
  safe.ln(labs.bnp_last) as log_ntprobnp,
  1 - safe_divide(labs.bnp_last, labs.bnp_peak) as ntprobnp_drop,
  if(labs.hb_min < 11, 1, 0) as anaemia,

  ifnull(history.n_ip, 0) as admissions_1y,
  ifnull(history.n_ed, 0) as ed_visits_1y,
  timestamp_diff(s.admit_ts, history.last_ip_end, day) as days_since_last_stay,
  ifnull(fills.n_classes, 0) as active_drug_classes,
  safe_divide(s.furosemide_dose, s.discharge_weight) as diuretic_per_kg,
  date_diff(s.booked_followup_date, date(s.discharge_ts), day) as days_to_booked_followup,
  case
    when s.lives_alone and s.race in ('BLACK', 'NATIVE_AMERICAN') then 2
    when s.lives_alone then 1
    else 0
  end as outreach_tier,

  s.readmit_30d
from stays s
left join labs using (stay_id)
left join history using (stay_id)
left join fills using (stay_id);
