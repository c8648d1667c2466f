#standardSQL
/* 30-day unplanned readmission, adult medicine (BigQuery).
   The score is produced at discharge_ts and decides who is offered a transitional-care nurse. */

CREATE OR REPLACE TABLE `analytics.readmit30_features` AS

WITH history AS (
  SELECT
    i.stay_id,
    COUNTIF(v.visit_class = 'INPATIENT') AS ip_n,
    COUNTIF(v.visit_class = 'ED') AS ed_n,
    SUM(IF(v.visit_class = 'INPATIENT', TIMESTAMP_DIFF(v.visit_end_ts, v.visit_start_ts, MINUTE) / 1440, 0)) AS ip_days,
    MAX(IF(v.visit_class = 'INPATIENT', v.visit_end_ts, NULL)) AS ip_last_end
  FROM `ehr.index_stays` AS i
  JOIN `ehr.visits` AS v
    ON v.patient_key = i.patient_key
  WHERE v.visit_end_ts < i.admit_ts
    AND v.visit_start_ts >= TIMESTAMP_SUB(i.admit_ts, INTERVAL 365 DAY)
  GROUP BY i.stay_id
),

panel AS (
  SELECT
    i.stay_id,
    b.sodium,
    b.chloride,
    b.bicarbonate,
    b.bun,
    b.creatinine,
    b.glucose,
    b.hemoglobin
  FROM `ehr.index_stays` AS i
  JOIN `ehr.blood_panels` AS b
    ON b.patient_key = i.patient_key
  WHERE b.resulted_ts BETWEEN i.admit_ts AND i.discharge_ts
  QUALIFY ROW_NUMBER() OVER (PARTITION BY i.stay_id ORDER BY b.resulted_ts DESC) = 1
),

nutrition AS (
  SELECT
    i.stay_id,
    b.albumin
  FROM `ehr.index_stays` AS i
  JOIN `ehr.blood_panels` AS b
    ON b.patient_key = i.patient_key
  WHERE b.albumin IS NOT NULL
    AND b.resulted_ts >= i.admit_ts
  QUALIFY ROW_NUMBER() OVER (PARTITION BY i.stay_id ORDER BY b.resulted_ts DESC) = 1
)

SELECT
  s.stay_id,
  TIMESTAMP_DIFF(s.discharge_ts, s.admit_ts, HOUR) / 24 AS los_days,
  IF(s.admit_type = 'EMERGENCY', 1, 0) AS emergency_admit,
  SAFE_DIVIDE(s.icu_hours, TIMESTAMP_DIFF(s.discharge_ts, s.admit_ts, MINUTE) / 60) AS icu_share_of_stay,
  IF(EXTRACT(DAYOFWEEK FROM s.discharge_ts AT TIME ZONE 'America/Chicago') IN (1, 7), 1, 0) AS weekend_discharge,
  LEAST(s.charlson_index, 8) AS charlson_capped,
  COALESCE(h.ip_n, 0) AS admissions_prior_year,
  COALESCE(h.ed_n, 0) AS ed_visits_prior_year,
  COALESCE(h.ip_days, 0) AS bed_days_prior_year,
  TIMESTAMP_DIFF(s.admit_ts, h.ip_last_end, DAY) AS days_since_last_stay,
  s.meds_at_discharge - s.meds_at_admission AS net_new_medications,
  IF(s.meds_at_discharge >= 10, 1, 0) AS polypharmacy,
  s.admit_weight / POW(s.height / 100, 2) AS bmi,
  SAFE_DIVIDE(s.discharge_weight - s.admit_weight, s.admit_weight) AS weight_change_frac,
  SAFE_DIVIDE(s.last_heart_rate, s.last_sbp) AS shock_index,
  s.last_sbp - s.last_dbp AS pulse_pressure,
  p.sodium - p.chloride - p.bicarbonate AS anion_gap,
  SAFE_DIVIDE(p.bun, p.creatinine) AS bun_creatinine_ratio,
  2 * p.sodium + p.glucose / 18 + p.bun / 2.8 AS calc_osmolality,
  CAST(p.sodium < 135 AS INT64) AS hyponatremia,
  CAST(p.hemoglobin < 10 AS INT64) AS low_hemoglobin,
  n.albumin AS last_albumin,
  s.lives_alone + s.no_transport + IF(s.ethnic_group IN ('Black', 'Hispanic'), 1, 0) AS outreach_barriers,
  DATE_DIFF(s.followup_booked_for, DATE(s.discharge_ts, 'America/Chicago'), DAY) AS days_to_booked_followup,
  AVG(s.readmit_30d) OVER (PARTITION BY s.drg_code, s.ward_code) AS case_mix_index,
  s.readmit_30d
FROM `ehr.index_stays` AS s
LEFT JOIN history AS h ON h.stay_id = s.stay_id
LEFT JOIN panel AS p ON p.stay_id = s.stay_id
LEFT JOIN nutrition AS n ON n.stay_id = s.stay_id
WHERE s.discharge_ts >= TIMESTAMP '2022-01-01'
  AND s.discharge_ts < TIMESTAMP '2024-07-01';
