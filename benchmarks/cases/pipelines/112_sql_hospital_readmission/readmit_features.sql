#standardSQL
/* 30-day unplanned readmission, adult medicine. BigQuery.
   Grain: one inpatient stay. The score is produced at discharge_ts and
   decides who is offered a place in the transitional care programme. */

CREATE OR REPLACE TABLE `clinical_ml.readmit_features` AS

WITH stays AS (
  SELECT * FROM `ehr.inpatient_stays` WHERE discharged_alive
),

history AS (
  SELECT
    s.stay_id,
    COUNT(p.stay_id) AS n_stays,
    SUM(TIMESTAMP_DIFF(p.discharge_ts, p.admit_ts, HOUR)) / 24 AS bed_days,
    MAX(p.discharge_ts) AS last_out
  FROM stays s
  LEFT JOIN stays p
    ON p.patient_id = s.patient_id
   AND p.discharge_ts < s.admit_ts
   AND p.discharge_ts >= TIMESTAMP_SUB(s.admit_ts, INTERVAL 365 DAY)
  GROUP BY s.stay_id
),

ed AS (
  SELECT
    s.stay_id,
    COUNTIF(e.ed_arrival_ts < s.admit_ts
            AND e.ed_arrival_ts >= TIMESTAMP_SUB(s.admit_ts, INTERVAL 180 DAY)) AS n_180,
    COUNTIF(ABS(TIMESTAMP_DIFF(s.discharge_ts, e.ed_arrival_ts, DAY)) <= 30) AS n_30
  FROM stays s
  LEFT JOIN `ehr.ed_visits` e USING (patient_id)
  GROUP BY s.stay_id
),

labs AS (
  SELECT
    s.stay_id,
    ARRAY_AGG(l.creat IGNORE NULLS ORDER BY l.resulted_ts DESC LIMIT 1)[SAFE_OFFSET(0)] AS cr_last,
    ARRAY_AGG(l.creat IGNORE NULLS ORDER BY l.resulted_ts ASC LIMIT 1)[SAFE_OFFSET(0)] AS cr_first,
    ARRAY_AGG(l.sodium IGNORE NULLS ORDER BY l.resulted_ts DESC LIMIT 1)[SAFE_OFFSET(0)] AS na_last,
    MIN(l.hgb) AS hgb_min,
    AVG(l.sodium - l.chloride - l.bicarb) AS gap_mean,
    MIN(l.calcium + 0.8 * (4.0 - l.albumin)) AS ca_min,
    MAX(SAFE_DIVIDE(l.bun, l.creat)) AS bun_cr_max
  FROM stays s
  JOIN `ehr.lab_panels` l
    ON l.stay_id = s.stay_id AND l.resulted_ts <= s.discharge_ts
  GROUP BY s.stay_id
)

SELECT
  s.stay_id,
  s.patient_id,

  -- index stay
  TIMESTAMP_DIFF(s.discharge_ts, s.admit_ts, HOUR) / 24 AS los_days,
  IF(s.admit_type = 'EMERGENCY', 1, 0) AS emergency_admit,
  SAFE_DIVIDE(s.icu_hours, TIMESTAMP_DIFF(s.discharge_ts, s.admit_ts, MINUTE) / 60) AS icu_share_of_stay,
  IF(EXTRACT(DAYOFWEEK FROM s.discharge_ts AT TIME ZONE 'America/Chicago') IN (1, 7), 1, 0) AS weekend_discharge,
  IF(s.disposition = 'AMA', 1, 0) AS left_against_advice,
  LEAST(s.charlson, 10) AS comorbidity_capped,
  AVG(s.readmit_30d) OVER (PARTITION BY s.ward_code) AS ward_case_mix,

  -- utilisation
  h.n_stays AS admissions_prior_year,
  IFNULL(h.bed_days, 0) AS bed_days_prior_year,
  TIMESTAMP_DIFF(s.admit_ts, h.last_out, DAY) AS days_since_last_stay,
  ed.n_180 AS ed_visits_180d,
  ed.n_30 AS ed_visits_30d,

  -- bedside
  SAFE_DIVIDE(s.admit_weight, POW(s.height / 100, 2)) AS bmi,
  SAFE_DIVIDE(s.discharge_weight - s.admit_weight, s.admit_weight) * 100 AS weight_change_pct,
  SAFE_DIVIDE(s.last_hr, s.last_sbp) AS shock_index,
  (s.last_sbp + 2 * s.last_dbp) / 3 AS mean_arterial_pressure,
  s.last_sbp - s.last_dbp AS pulse_pressure,

  -- labs
  l.cr_last AS creatinine_at_discharge,
  SAFE_DIVIDE(l.cr_last, l.cr_first) AS creatinine_ratio,
  IF(l.na_last < 135, 1, 0) AS hyponatremia,
  l.hgb_min AS hemoglobin_nadir,
  l.gap_mean AS anion_gap_mean,
  l.ca_min AS corrected_calcium_min,
  l.bun_cr_max AS bun_creatinine_peak,

  -- transition
  IF(s.n_discharge_meds >= 10, 1, 0) AS polypharmacy,
  s.n_discharge_meds - s.n_home_meds AS net_new_meds,
  IF(s.lives_alone, 1, 0) + IF(NOT s.has_pcp, 1, 0) + IF(s.omb_group IN ('B', 'H', 'N'), 1, 0) AS support_need_score,
  s.charlson * s.disposition_id AS complexity_index,

  s.readmit_30d
FROM stays s
JOIN history h ON h.stay_id = s.stay_id
JOIN ed ON ed.stay_id = s.stay_id
LEFT JOIN labs l ON l.stay_id = s.stay_id;
