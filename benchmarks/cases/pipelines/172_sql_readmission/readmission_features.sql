#standardSQL
# 30-day readmission model, adult medicine. BigQuery.
# The score goes to the transitional care team at the moment of discharge.

CREATE OR REPLACE TABLE `care_analytics.ml.readmission_features`
PARTITION BY DATE(discharge_ts) AS

WITH stay AS (
  SELECT * FROM `care_analytics.ehr.inpatient_stay`
  WHERE discharge_ts IS NOT NULL
),

labs AS (
  SELECT
    s.stay_id,
    ARRAY_AGG(l.creatinine IGNORE NULLS ORDER BY l.resulted_ts DESC LIMIT 1)[SAFE_OFFSET(0)] AS creat_last,
    ARRAY_AGG(l.creatinine IGNORE NULLS ORDER BY l.resulted_ts LIMIT 1)[SAFE_OFFSET(0)] AS creat_first,
    ARRAY_AGG(l.sodium IGNORE NULLS ORDER BY l.resulted_ts DESC LIMIT 1)[SAFE_OFFSET(0)] AS na_last,
    MIN(l.hemoglobin) AS hb_min,
    MIN(l.albumin) AS alb_min,
    MAX(l.glucose) AS glu_max,
    MIN(l.glucose) AS glu_min,
    COUNT(*) AS panels
  FROM stay AS s
  JOIN `care_analytics.ehr.lab_panel` AS l
    ON l.stay_id = s.stay_id AND l.resulted_ts <= s.discharge_ts
  GROUP BY s.stay_id
),

ed AS (
  SELECT
    s.stay_id,
    COUNTIF(e.ed_arrival_ts BETWEEN TIMESTAMP_SUB(s.admit_ts, INTERVAL 180 DAY) AND s.admit_ts) AS n_180,
    COUNTIF(ABS(TIMESTAMP_DIFF(e.ed_arrival_ts, s.discharge_ts, DAY)) <= 30) AS n_30
  FROM stay AS s
  JOIN `care_analytics.ehr.ed_visit` AS e USING (patient_id)
  GROUP BY s.stay_id
)

SELECT
  s.stay_id,
  s.discharge_ts,
  TIMESTAMP_DIFF(s.discharge_ts, s.admit_ts, HOUR) / 24 AS los_days,
  SAFE_DIVIDE(s.icu_hours, TIMESTAMP_DIFF(s.discharge_ts, s.admit_ts, HOUR)) AS icu_share_of_stay,
  IF(s.admission_type = 'EMERGENCY', 1, 0) AS emergency_admission,
  IF(EXTRACT(DAYOFWEEK FROM s.discharge_ts AT TIME ZONE 'America/Chicago') IN (1, 7), 1, 0) AS weekend_discharge,
  COUNT(*) OVER (
    PARTITION BY s.patient_id ORDER BY UNIX_SECONDS(s.admit_ts)
    RANGE BETWEEN 31536000 PRECEDING AND 1 PRECEDING) AS admissions_1y,
  TIMESTAMP_DIFF(s.admit_ts, LAG(s.discharge_ts) OVER pt, DAY) AS days_at_home,
  TIMESTAMP_DIFF(LEAD(s.admit_ts) OVER pt, s.discharge_ts, DAY) AS care_interval_days,
  IFNULL(ed.n_180, 0) AS ed_visits_180d,
  IFNULL(ed.n_30, 0) AS ed_visits_30d,
  s.charlson_index AS comorbidity_score,
  SAFE_DIVIDE(s.discharge_weight, POW(s.height / 100, 2)) AS bmi,
  100 * SAFE_DIVIDE(s.discharge_weight - s.admit_weight, s.admit_weight) AS weight_change_pct,
  SAFE_DIVIDE(s.heart_rate, s.systolic_bp) AS shock_index,
  s.systolic_bp - s.diastolic_bp AS pulse_pressure,
  SAFE_DIVIDE(labs.creat_last, labs.creat_first) AS creatinine_ratio,
  IF(labs.na_last < 135, 1, 0) AS hyponatremia,
  IF(labs.hb_min < 10, 1, 0) AS anemia_flag,
  IF(labs.alb_min < 3.5, 1, 0) AS low_albumin,
  labs.glu_max - labs.glu_min AS glucose_range,
  SAFE_DIVIDE(labs.panels, TIMESTAMP_DIFF(s.discharge_ts, s.admit_ts, HOUR) / 24) AS panels_per_day,
  IF(s.meds_at_discharge >= 10, 1, 0) AS polypharmacy,
  s.meds_at_discharge - s.meds_at_admission AS net_new_meds,
  IF(s.lives_alone, 0, 1) + IF(s.followup_booked, 1, 0)
    + IF(s.religion IS NOT NULL AND s.religion != 'NONE', 1, 0) AS support_score,
  s.readmit_30d
FROM stay AS s
LEFT JOIN labs ON labs.stay_id = s.stay_id
LEFT JOIN ed ON ed.stay_id = s.stay_id
WINDOW pt AS (PARTITION BY s.patient_id ORDER BY s.admit_ts);
