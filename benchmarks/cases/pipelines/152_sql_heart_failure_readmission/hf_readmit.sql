#standardSQL
-- BigQuery. Heart failure 30-day readmission; patients are scored at discharge
-- so that the transitions team can prioritise its call list.
CREATE OR REPLACE TABLE `clinical-analytics.ml.hf_readmit_features` AS

WITH idx AS (
  SELECT * FROM `clinical-analytics.ehr.hf_stays`
  WHERE disposition != 'EXPIRED'
),

labs AS (
  SELECT
    i.stay_id,
    ARRAY_AGG(l.sodium IGNORE NULLS ORDER BY l.resulted_at DESC LIMIT 1)[SAFE_OFFSET(0)] AS na_last,
    ARRAY_AGG(l.creatinine IGNORE NULLS ORDER BY l.resulted_at DESC LIMIT 1)[SAFE_OFFSET(0)] AS cr_last,
    ARRAY_AGG(l.creatinine IGNORE NULLS ORDER BY l.resulted_at LIMIT 1)[SAFE_OFFSET(0)] AS cr_first,
    ARRAY_AGG(l.bun IGNORE NULLS ORDER BY l.resulted_at DESC LIMIT 1)[SAFE_OFFSET(0)] AS bun_last,
    ARRAY_AGG(l.nt_probnp IGNORE NULLS ORDER BY l.resulted_at DESC LIMIT 1)[SAFE_OFFSET(0)] AS bnp_last,
    MAX(l.nt_probnp) AS bnp_peak,
    MIN(l.hemoglobin) AS hb_min
  FROM idx AS i
  JOIN `clinical-analytics.ehr.lab_panels` AS l
    ON l.patient_id = i.patient_id
   AND l.resulted_at BETWEEN i.admitted_at AND i.discharged_at
  GROUP BY i.stay_id
),

util AS (
  SELECT
    i.stay_id,
    COUNTIF(e.encounter_class = 'INPATIENT'
            AND e.started_at >= TIMESTAMP_SUB(i.admitted_at, INTERVAL 365 DAY)
            AND e.started_at < i.admitted_at) AS ip_n,
    COUNTIF(e.encounter_class = 'EMERGENCY'
            AND e.started_at >= TIMESTAMP_SUB(i.admitted_at, INTERVAL 180 DAY)
            AND e.started_at < i.admitted_at) AS ed_n,
    COUNTIF(e.encounter_class = 'CARDIOLOGY_CLINIC'
            AND ABS(TIMESTAMP_DIFF(e.started_at, i.discharged_at, DAY)) <= 90) AS clinic_n,
    MAX(IF(e.encounter_class = 'INPATIENT' AND e.ended_at < i.admitted_at, e.ended_at, NULL)) AS prev_out
  FROM idx AS i
  JOIN `clinical-analytics.ehr.encounters` AS e USING (patient_id)
  GROUP BY i.stay_id
)

SELECT
  i.stay_id,
  TIMESTAMP_DIFF(i.discharged_at, i.admitted_at, HOUR) / 24 AS los_days,
  SAFE_DIVIDE(i.icu_hours, TIMESTAMP_DIFF(i.discharged_at, i.admitted_at, HOUR)) AS icu_fraction,
  IF(EXTRACT(DAYOFWEEK FROM i.discharged_at AT TIME ZONE 'America/Chicago') IN (1, 7), 1, 0) AS weekend_discharge,
  IF(i.disposition = 'SNF', 1, 0) AS to_nursing_facility,

  i.discharge_weight / POW(i.height / 100, 2) AS bmi,
  i.admit_weight - i.discharge_weight AS weight_lost,
  i.discharge_weight - i.clinic_dry_weight AS above_dry_weight,
  SAFE_DIVIDE(i.total_output - i.total_intake, i.admit_weight) AS net_diuresis_ml_per_kg,

  i.sbp - i.dbp AS pulse_pressure,
  (i.sbp + 2 * i.dbp) / 3 AS mean_arterial_pressure,
  SAFE_DIVIDE(i.heart_rate, i.sbp) AS shock_index,
  IF(i.lvef <= 0.40, 1, 0) AS reduced_ef,

  IF(labs.na_last < 135, 1, 0) AS hyponatremia,
  labs.cr_last - labs.cr_first AS creatinine_change,
  SAFE_DIVIDE(labs.bun_last, labs.cr_last) AS bun_creatinine_ratio,
  SAFE.LN(labs.bnp_last) AS log_bnp,
  1 - SAFE_DIVIDE(labs.bnp_last, labs.bnp_peak) AS bnp_fall_from_peak,
  labs.hb_min AS hemoglobin_nadir,
  labs.bun_last + labs.na_last - i.sbp AS cardiorenal_load,

  i.furosemide_dose + 2 * i.torsemide_dose + 40 * i.bumetanide_dose AS furosemide_equivalent,
  IF(i.discharge_med_count >= 10, 1, 0) AS polypharmacy,

  IFNULL(util.ip_n, 0) AS admissions_1y,
  IFNULL(util.ed_n, 0) AS ed_visits_6m,
  IFNULL(util.clinic_n, 0) AS cardiology_visits_90d,
  TIMESTAMP_DIFF(i.admitted_at, util.prev_out, DAY) AS days_since_last_stay,
  CASE WHEN i.post_acute_paid > 15000 THEN 2
       WHEN i.post_acute_paid > 3000 THEN 1
       ELSE 0 END AS care_intensity_band,

  i.readmitted_30d
FROM idx AS i
LEFT JOIN labs USING (stay_id)
LEFT JOIN util USING (stay_id);
