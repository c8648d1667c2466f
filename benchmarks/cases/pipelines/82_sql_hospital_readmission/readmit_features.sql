#standardSQL
-- Adult medical stays. Score is produced at discharge and decides who is offered a nurse follow-up call.
CREATE OR REPLACE TABLE `care_analytics.readmit_features` AS
WITH stays AS (
  SELECT * FROM `ehr.inpatient_stays`
  WHERE disposition != 'EXPIRED'
    AND DATE(discharge_ts) BETWEEN '2021-01-01' AND '2023-12-31'
),

history AS (
  SELECT
    s.stay_id,
    COUNT(p.stay_id) AS n_stays,
    SUM(TIMESTAMP_DIFF(p.discharge_ts, p.admit_ts, HOUR)) AS hrs,
    MAX(p.discharge_ts) AS last_out
  FROM stays s
  JOIN `ehr.inpatient_stays` p
    ON p.patient_key = s.patient_key
   AND p.discharge_ts < s.admit_ts
   AND p.discharge_ts >= TIMESTAMP_SUB(s.admit_ts, INTERVAL 365 DAY)
  GROUP BY 1
),

ed AS (
  SELECT
    s.stay_id,
    COUNTIF(TIMESTAMP_DIFF(s.admit_ts, e.ed_arrival_ts, HOUR) BETWEEN 24 AND 4320) AS n_180,
    COUNTIF(ABS(TIMESTAMP_DIFF(s.discharge_ts, e.ed_arrival_ts, DAY)) <= 30) AS n_30
  FROM stays s
  JOIN `ehr.ed_visits` e USING (patient_key)
  GROUP BY 1
),

labs AS (
  SELECT s.stay_id, l.sodium, l.hgb, l.bun, l.creat, l.albumin, l.calcium, l.neut_abs, l.lymph_abs
  FROM stays s
  JOIN `ehr.lab_panels` l
    ON l.patient_key = s.patient_key
   AND l.resulted_ts BETWEEN s.admit_ts AND s.discharge_ts
  WHERE TRUE
  QUALIFY ROW_NUMBER() OVER (PARTITION BY s.stay_id ORDER BY l.resulted_ts DESC) = 1
)

SELECT
  s.stay_id,
  TIMESTAMP_DIFF(s.discharge_ts, s.admit_ts, HOUR) / 24 AS los_days,
  SAFE_DIVIDE(s.icu_hours, TIMESTAMP_DIFF(s.discharge_ts, s.admit_ts, HOUR)) AS icu_share,
  IF(s.admit_type = 'EMERGENCY', 1, 0) AS emergency_admit,
  IF(EXTRACT(DAYOFWEEK FROM s.discharge_ts AT TIME ZONE 'America/Chicago') IN (1, 7), 1, 0) AS weekend_discharge,
  IF(s.disposition = 'AMA', 1, 0) AS left_against_advice,
  s.charlson AS comorbidity_index,
  s.meds_out - s.meds_in AS net_med_change,
  IF(s.meds_out >= 10, 1, 0) AS polypharmacy,
  SAFE_DIVIDE(s.admit_weight, POW(s.height / 100, 2)) AS bmi,
  s.discharge_weight - s.admit_weight AS weight_change,
  SAFE_DIVIDE(s.pulse, s.sbp) AS shock_index,
  (s.sbp + 2 * s.dbp) / 3 AS mean_arterial_pressure,
  DATE_DIFF(s.followup_booked_for, DATE(s.discharge_ts, 'America/Chicago'), DAY) AS days_to_followup,
  IF(s.lives_alone, 1, 0) + IF(s.no_transport, 1, 0)
    + IF(s.race_cd IN ('BLK', 'AIAN'), 1, 0) AS social_need_score,
  IFNULL(h.n_stays, 0) AS admits_12m,
  IFNULL(h.hrs, 0) / 24 AS bed_days_12m,
  TIMESTAMP_DIFF(s.admit_ts, h.last_out, DAY) AS days_since_last_stay,
  IFNULL(ed.n_180, 0) AS ed_visits_6m,
  IFNULL(ed.n_30, 0) AS ed_visits_30d,
  IF(l.sodium < 135, 1, 0) AS hyponatremia,
  l.hgb AS last_hemoglobin,
  SAFE_DIVIDE(l.bun, l.creat) AS bun_creat_ratio,
  l.calcium + 0.8 * (4.0 - l.albumin / 10) AS corrected_calcium,
  SAFE_DIVIDE(l.neut_abs, l.lymph_abs) AS nlr,
  AVG(s.readmit_30d) OVER (PARTITION BY s.ward_cd) AS ward_risk,
  s.drg_code * s.charlson AS case_complexity,
  s.readmit_30d
FROM stays s
LEFT JOIN history h ON h.stay_id = s.stay_id
LEFT JOIN ed ON ed.stay_id = s.stay_id
LEFT JOIN labs l ON l.stay_id = s.stay_id;
