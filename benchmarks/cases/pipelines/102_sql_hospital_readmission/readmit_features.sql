#standardSQL
/* 30-day unplanned readmission, adult medicine (BigQuery).
   The score is produced at discharge_ts and decides who is offered the transitional care programme. */

CREATE OR REPLACE TABLE `care_analytics.readmit_training`
PARTITION BY DATE(discharge_ts) AS

WITH idx AS (
  SELECT *
  FROM `ehr.inpatient_stays`
  WHERE DATE(discharge_ts) BETWEEN '2022-01-01' AND '2024-06-30'
),

history AS (
  SELECT
    i.stay_id,
    COUNT(p.stay_id) AS n_stays,
    SUM(TIMESTAMP_DIFF(p.discharge_ts, p.admit_ts, HOUR)) AS bed_hours,
    MAX(p.discharge_ts) AS last_discharge_ts
  FROM idx AS i
  LEFT JOIN `ehr.inpatient_stays` AS p
    ON p.patient_id = i.patient_id
    AND p.discharge_ts < i.admit_ts
    AND p.discharge_ts >= TIMESTAMP_SUB(i.admit_ts, INTERVAL 365 DAY)
  GROUP BY i.stay_id
),

ed AS (
  SELECT
    i.stay_id,
    COUNTIF(TIMESTAMP_DIFF(i.admit_ts, e.ed_arrival_ts, DAY) BETWEEN 1 AND 180) AS n_180,
    COUNTIF(ABS(TIMESTAMP_DIFF(i.discharge_ts, e.ed_arrival_ts, DAY)) <= 30) AS n_30
  FROM idx AS i
  LEFT JOIN `ehr.ed_visits` AS e USING (patient_id)
  GROUP BY i.stay_id
),

panels AS (
  SELECT
    l.stay_id,
    l.sodium,
    l.chloride,
    l.bicarbonate,
    l.glucose,
    l.bun,
    l.creatinine,
    l.hemoglobin,
    l.neutrophils,
    l.lymphocytes,
    FIRST_VALUE(l.creatinine) OVER w AS first_creatinine,
    MAX(l.hemoglobin) OVER w AS top_hemoglobin
  FROM `ehr.lab_panels` AS l
  JOIN idx AS i ON i.stay_id = l.stay_id
  WHERE l.resulted_ts <= i.discharge_ts
  QUALIFY ROW_NUMBER() OVER (PARTITION BY l.stay_id ORDER BY l.resulted_ts DESC) = 1
  WINDOW w AS (PARTITION BY l.stay_id ORDER BY l.resulted_ts)
),

wards AS (
  SELECT discharge_ward, DATE(discharge_ts) AS discharge_day, AVG(readmit_30d) AS rate
  FROM idx
  GROUP BY 1, 2
)

SELECT
  i.stay_id,
  i.discharge_ts,

  TIMESTAMP_DIFF(i.discharge_ts, i.admit_ts, HOUR) / 24 AS los_days,
  IF(i.admission_type = 'EMERGENCY', 1, 0) AS emergency_admission,
  SAFE_DIVIDE(i.icu_hours, TIMESTAMP_DIFF(i.discharge_ts, i.admit_ts, MINUTE) / 60) AS icu_share_of_stay,
  IF(EXTRACT(DAYOFWEEK FROM i.discharge_ts AT TIME ZONE 'America/Chicago') IN (1, 7), 1, 0) AS weekend_discharge,
  wd.rate AS ward_day_acuity,

  h.n_stays AS admissions_prior_year,
  IFNULL(h.bed_hours, 0) / 24 AS bed_days_prior_year,
  TIMESTAMP_DIFF(i.admit_ts, h.last_discharge_ts, DAY) AS days_since_last_stay,
  ed.n_180 AS ed_visits_180d,
  ed.n_30 AS ed_visits_30d,

  i.discharge_med_count - i.home_med_count AS net_new_medications,
  IF(i.discharge_med_count >= 10, 1, 0) AS polypharmacy,
  IF(i.followup_booked, 0, 1) AS no_followup_booked,
  IF(i.lives_alone, 1, 0) + IF(i.payer = 'SELF_PAY', 1, 0)
    + IF(i.race IN ('BLACK', 'AIAN'), 1, 0) AS support_needs_score,

  SAFE_DIVIDE(i.admit_weight, POW(i.height / 100, 2)) AS bmi,
  i.discharge_weight - i.admit_weight AS weight_change,
  SAFE_DIVIDE(i.heart_rate, i.systolic_bp) AS shock_index,
  (i.systolic_bp + 2 * i.diastolic_bp) / 3 AS mean_arterial_pressure,
  i.systolic_bp - i.diastolic_bp AS pulse_pressure,

  IF(p.sodium < 135, 1, 0) AS low_sodium,
  p.sodium - p.chloride - p.bicarbonate AS anion_gap,
  2 * p.sodium + p.glucose / 18 + p.bun / 2.8 AS calc_osmolality,
  SAFE_DIVIDE(p.bun, p.creatinine) AS bun_creatinine_ratio,
  SAFE_DIVIDE(p.creatinine, p.first_creatinine) AS creatinine_vs_admission,
  p.top_hemoglobin - p.hemoglobin AS hemoglobin_drop,
  IF(p.hemoglobin < 100, 1, 0) AS anemia_at_discharge,
  SAFE_DIVIDE(p.neutrophils, p.lymphocytes) AS nlr,

  i.readmit_30d
FROM idx AS i
LEFT JOIN history AS h ON h.stay_id = i.stay_id
LEFT JOIN ed ON ed.stay_id = i.stay_id
LEFT JOIN panels AS p ON p.stay_id = i.stay_id
LEFT JOIN wards AS wd
  ON wd.discharge_ward = i.discharge_ward AND wd.discharge_day = DATE(i.discharge_ts);
