#standardSQL
/* 30-day unplanned readmission, adult medicine (BigQuery).
   The score is produced at discharge_ts and sets the order of the transition-of-care call list. */

CREATE OR REPLACE TABLE `clin-analytics.readmit.training_set`
PARTITION BY DATE(discharge_ts) AS

WITH idx AS (
  SELECT *
  FROM `clin-analytics.ehr.inpatient_stay`
  WHERE discharge_ts >= TIMESTAMP '2022-01-01'
    AND discharge_ts < TIMESTAMP '2024-07-01'
    AND disposition != 'EXPIRED'
),

earlier_stays AS (
  SELECT
    i.stay_id,
    COUNT(*) AS n,
    SUM(TIMESTAMP_DIFF(p.discharge_ts, p.admit_ts, HOUR)) / 24 AS bed_days,
    MAX(p.discharge_ts) AS last_out
  FROM idx AS i
  JOIN `clin-analytics.ehr.inpatient_stay` AS p USING (patient_id)
  WHERE p.discharge_ts < i.admit_ts
    AND p.discharge_ts >= TIMESTAMP_SUB(i.admit_ts, INTERVAL 365 DAY)
  GROUP BY 1
),

ed AS (
  SELECT i.stay_id, COUNT(*) AS n
  FROM idx AS i
  JOIN `clin-analytics.ehr.ed_visit` AS e USING (patient_id)
  WHERE e.ed_arrival_ts BETWEEN TIMESTAMP_SUB(i.admit_ts, INTERVAL 180 DAY) AND i.admit_ts
  GROUP BY 1
),

clinic AS (
  SELECT
    i.stay_id,
    COUNTIF(a.appt_status = 'NO_SHOW' AND a.appt_ts < i.admit_ts) AS missed,
    COUNTIF(a.appt_status IN ('NO_SHOW', 'ATTENDED') AND a.appt_ts < i.admit_ts) AS due,
    COUNTIF(a.appt_status = 'ATTENDED' AND a.appt_specialty = 'PRIMARY_CARE'
            AND ABS(TIMESTAMP_DIFF(a.appt_ts, i.discharge_ts, DAY)) <= 14) AS pcp
  FROM idx AS i
  JOIN `clin-analytics.ehr.appointment` AS a USING (patient_id)
  WHERE a.appt_ts >= TIMESTAMP_SUB(i.admit_ts, INTERVAL 365 DAY)
  GROUP BY 1
),

last_panel AS (
  SELECT l.*
  FROM `clin-analytics.ehr.lab_panel` AS l
  JOIN idx AS i ON i.stay_id = l.stay_id
  WHERE l.resulted_ts <= i.discharge_ts
  QUALIFY ROW_NUMBER() OVER (PARTITION BY l.stay_id ORDER BY l.resulted_ts DESC) = 1
)

SELECT
  i.stay_id,
  i.discharge_ts,
  TIMESTAMP_DIFF(i.discharge_ts, i.admit_ts, HOUR) / 24 AS los_days,
  IF(i.admit_type = 'EMERGENCY', 1, 0) AS emergency_admit,
  SAFE_DIVIDE(i.icu_hours, TIMESTAMP_DIFF(i.discharge_ts, i.admit_ts, MINUTE) / 60) AS icu_share_of_stay,
  IF(EXTRACT(DAYOFWEEK FROM i.discharge_ts AT TIME ZONE 'America/Chicago') IN (1, 7), 1, 0) AS weekend_discharge,
  IF(i.disposition = 'SNF', 1, 0) AS to_nursing_facility,
  IF(i.disposition = 'AMA', 1, 0) AS left_against_advice,
  LEAST(i.charlson_index, 10) AS charlson_capped,
  IF(i.discharge_med_count >= 10, 1, 0) AS polypharmacy,
  i.discharge_med_count - i.home_med_count AS net_new_meds,
  SAFE_DIVIDE(i.discharge_weight_kg, POW(i.height_cm / 100, 2)) AS bmi,
  i.discharge_weight_kg - i.triage_weight AS weight_change,
  SAFE_DIVIDE(i.last_heart_rate, i.last_sbp) AS shock_index,
  i.last_sbp - i.last_dbp AS pulse_pressure,
  IFNULL(s.n, 0) AS admissions_prior_year,
  IFNULL(s.bed_days, 0) AS bed_days_prior_year,
  TIMESTAMP_DIFF(i.admit_ts, s.last_out, DAY) AS days_since_last_stay,
  IFNULL(ed.n, 0) AS ed_visits_180d,
  SAFE_DIVIDE(c.missed, c.due) AS no_show_rate,
  IF(c.pcp > 0, 1, 0) AS recent_pcp_contact,
  IF(l.sodium < 135, 1, 0) AS hyponatremia,
  l.sodium - (l.chloride + l.bicarbonate) AS anion_gap,
  SAFE_DIVIDE(l.bun, l.creatinine) AS bun_creatinine_ratio,
  IF(l.hemoglobin < 10, 1, 0) AS low_hemoglobin,
  AVG(i.readmit_30d) OVER (PARTITION BY i.discharge_unit, i.admit_dx_group) AS unit_case_mix_index,
  CASE
    WHEN pt.race_code IN ('BLACK', 'AIAN') THEN 2
    WHEN pt.race_code = 'OTHER' THEN 1
    ELSE 0
  END AS outreach_tier,
  IF(i.lives_alone AND i.disposition = 'HOME', 1, 0) AS home_alone,
  i.readmit_30d
FROM idx AS i
JOIN `clin-analytics.ehr.patient` AS pt ON pt.patient_id = i.patient_id
LEFT JOIN earlier_stays AS s ON s.stay_id = i.stay_id
LEFT JOIN ed ON ed.stay_id = i.stay_id
LEFT JOIN clinic AS c ON c.stay_id = i.stay_id
LEFT JOIN last_panel AS l ON l.stay_id = i.stay_id;
