#standardSQL
/* Heart failure 30-day readmission (BigQuery).
   The score is produced at discharge_ts and used to allocate transitional care nurse visits. */

CREATE OR REPLACE TABLE `analytics.hf_readmit_features`
PARTITION BY DATE(discharge_ts) AS

WITH idx AS (
  SELECT *
  FROM `ehr.hf_discharges`
  WHERE DATE(discharge_ts) BETWEEN '2021-01-01' AND '2024-06-30'
),

lab AS (
  SELECT
    i.encounter_id,
    ARRAY_AGG(l.sodium IGNORE NULLS ORDER BY l.resulted_ts DESC LIMIT 1)[SAFE_OFFSET(0)] AS na_last,
    ARRAY_AGG(l.creatinine IGNORE NULLS ORDER BY l.resulted_ts DESC LIMIT 1)[SAFE_OFFSET(0)] AS cr_last,
    ARRAY_AGG(l.creatinine IGNORE NULLS ORDER BY l.resulted_ts LIMIT 1)[SAFE_OFFSET(0)] AS cr_first,
    ARRAY_AGG(l.bun IGNORE NULLS ORDER BY l.resulted_ts DESC LIMIT 1)[SAFE_OFFSET(0)] AS bun_last,
    ARRAY_AGG(l.nt_probnp IGNORE NULLS ORDER BY l.resulted_ts DESC LIMIT 1)[SAFE_OFFSET(0)] AS bnp_last,
    MAX(l.nt_probnp) AS bnp_peak,
    MIN(l.hemoglobin) AS hgb_min
  FROM idx AS i
  JOIN `ehr.lab_panels` AS l
    ON l.patient_id = i.patient_id
  WHERE l.resulted_ts BETWEEN i.admit_ts AND i.discharge_ts
  GROUP BY 1
),

util AS (
  SELECT
    i.encounter_id,
    COUNTIF(v.visit_class = 'INPATIENT'
            AND v.visit_ts < i.admit_ts
            AND v.visit_ts >= TIMESTAMP_SUB(i.admit_ts, INTERVAL 365 DAY)) AS ip_n,
    COUNTIF(v.visit_class = 'ED'
            AND v.visit_ts < i.admit_ts
            AND v.visit_ts >= TIMESTAMP_SUB(i.admit_ts, INTERVAL 180 DAY)) AS ed_n,
    COUNTIF(v.visit_class = 'CARDIOLOGY'
            AND TIMESTAMP_DIFF(v.visit_ts, i.discharge_ts, DAY) BETWEEN 1 AND 14) AS cardio_n,
    MAX(IF(v.visit_class = 'INPATIENT' AND v.visit_ts < i.admit_ts, v.visit_ts, NULL)) AS prev_ip_ts
  FROM idx AS i
  JOIN `ehr.visits` AS v USING (patient_id)
  GROUP BY 1
)

SELECT
  i.encounter_id,
  i.discharge_ts,
  TIMESTAMP_DIFF(i.discharge_ts, i.admit_ts, HOUR) / 24 AS los_days,
  SAFE_DIVIDE(i.icu_hours, TIMESTAMP_DIFF(i.discharge_ts, i.admit_ts, HOUR)) AS icu_share,
  IF(EXTRACT(DAYOFWEEK FROM i.discharge_ts AT TIME ZONE 'America/Chicago') IN (1, 7), 1, 0) AS weekend_discharge,
  SAFE_DIVIDE(i.discharge_weight, POW(i.height / 100, 2)) AS bmi,
  SAFE_DIVIDE(i.admit_weight - i.discharge_weight, i.admit_weight) AS weight_lost_frac,
  i.discharge_weight - i.clinic_dry_weight AS excess_over_dry_weight,
  i.sbp - i.dbp AS pulse_pressure,
  SAFE_DIVIDE(i.heart_rate, i.sbp) AS shock_index,
  IF(i.lvef <= 40, 1, 0) AS reduced_ef,
  (i.fluid_in - i.fluid_out) / 1000 AS net_fluid_l,
  IF(lab.na_last < 135, 1, 0) AS hyponatremia,
  SAFE_DIVIDE(lab.bun_last, lab.cr_last) AS bun_cr_ratio,
  IF(lab.cr_last - lab.cr_first >= 0.3, 1, 0) AS worsening_renal_fn,
  SAFE.LN(lab.bnp_last) AS log_ntprobnp,
  1 - SAFE_DIVIDE(lab.bnp_last, lab.bnp_peak) AS ntprobnp_drop,
  lab.hgb_min AS hemoglobin_nadir,
  IFNULL(i.furosemide_dose, 0) + 2 * IFNULL(i.torsemide_dose, 0) + 40 * IFNULL(i.bumetanide_dose, 0) AS furosemide_equiv_mg,
  i.discharge_med_count - i.home_med_count AS med_count_change,
  IFNULL(util.ip_n, 0) AS admissions_12m,
  IFNULL(util.ed_n, 0) AS ed_visits_6m,
  TIMESTAMP_DIFF(i.admit_ts, util.prev_ip_ts, DAY) AS days_since_prior_admit,
  IF(util.cardio_n > 0, 1, 0) AS cardiology_contact,
  AVG(i.readmit_30d) OVER (PARTITION BY i.ward_code, DATE_TRUNC(DATE(i.discharge_ts), MONTH)) AS ward_case_mix,
  IF(i.lives_alone, 1, 0) + IF(i.no_transport, 1, 0) + IF(i.race IN ('BLACK', 'AIAN'), 1, 0) AS support_need_score,
  i.readmit_30d
FROM idx AS i
LEFT JOIN lab ON lab.encounter_id = i.encounter_id
LEFT JOIN util ON util.encounter_id = i.encounter_id;
