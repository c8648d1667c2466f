#standardSQL
/* Post-operative AKI, adult non-cardiac surgery (BigQuery).
   The score is shown on arrival in recovery, i.e. at anesthesia_end_ts. */

CREATE TEMP FUNCTION lb_to_kg(x FLOAT64) AS (x * 0.453592);

CREATE OR REPLACE TABLE `periop.ml.aki_features` AS
WITH cases AS (
  SELECT
    c.*,
    lb_to_kg(c.preop_weight) AS wt,
    c.preop_height / 100 AS ht,
    TIMESTAMP_DIFF(c.anesthesia_end_ts, c.anesthesia_start_ts, MINUTE) AS dur
  FROM `periop.core.surgical_case` AS c
  WHERE c.age_years >= 18
),

labs AS (
  SELECT
    c.case_id,
    ARRAY_AGG(IF(l.resulted_ts < c.anesthesia_start_ts, l.creatinine, NULL)
              IGNORE NULLS ORDER BY l.resulted_ts DESC LIMIT 1)[SAFE_OFFSET(0)] AS cr_a,
    ARRAY_AGG(IF(l.resulted_ts < c.anesthesia_start_ts, l.hemoglobin, NULL)
              IGNORE NULLS ORDER BY l.resulted_ts DESC LIMIT 1)[SAFE_OFFSET(0)] AS hb_a,
    MIN(IF(l.resulted_ts < c.anesthesia_start_ts, l.albumin, NULL)) AS alb_a,
    MAX(l.creatinine) AS cr_b
  FROM cases AS c
  JOIN `periop.core.lab_panel` AS l
    ON l.patient_id = c.patient_id
  WHERE l.resulted_ts BETWEEN TIMESTAMP_SUB(c.anesthesia_start_ts, INTERVAL 30 DAY) AND c.discharge_ts
  GROUP BY c.case_id
),

vitals AS (
  SELECT
    c.case_id,
    COUNTIF((v.sbp + 2 * v.dbp) / 3 < 65) AS low_n,
    MIN((v.sbp + 2 * v.dbp) / 3) AS low_map,
    AVG(v.sbp - v.dbp) AS pp,
    MAX(SAFE_DIVIDE(v.heart_rate, v.sbp)) AS si,
    MIN(v.core_temp) AS t_min
  FROM cases AS c
  JOIN `periop.core.vitals_by_minute` AS v
    ON v.case_id = c.case_id
  WHERE v.measured_ts BETWEEN c.anesthesia_start_ts AND c.anesthesia_end_ts
  GROUP BY c.case_id
)

SELECT
  case_id,

  -- patient
  wt / POW(ht, 2) AS bmi,
  SQRT(preop_height * wt / 3600) AS bsa_m2,
  IF(asa_class >= 3, 1, 0) AS asa_3_plus,
  CAST(hx_diabetes AS INT64) + CAST(hx_heart_failure AS INT64) + CAST(hx_hypertension AS INT64) AS comorbidity_count,
  IF(case_priority = 'EMERGENT', 1, 0) AS is_emergent,
  TIMESTAMP_DIFF(anesthesia_start_ts, admit_ts, HOUR) / 24 AS preop_stay_days,

  -- laboratory
  cr_a / 88.4 AS baseline_creatinine_mg_dl,
  SAFE_DIVIDE(cr_b, cr_a) AS creatinine_ratio,
  IF(hb_a < 110, 1, 0) AS anemia_flag,
  alb_a / 10 AS lowest_albumin_g_dl,

  -- hemodynamics
  dur / 60 AS anesthesia_hours,
  low_n AS minutes_map_below_65,
  SAFE_DIVIDE(low_n, dur) AS hypotension_fraction,
  low_map AS map_nadir,
  pp AS mean_pulse_pressure,
  si AS peak_shock_index,
  IF(t_min < 36, 1, 0) AS hypothermia_flag,

  -- fluids and drugs
  crystalloid_volume + 300 * rbc_units - urine_output - blood_loss AS net_fluid_ml,
  SAFE_DIVIDE(urine_output, wt * dur) AS urine_ml_kg_hr,
  blood_loss / (70 * wt) AS blood_volume_lost_frac,
  SAFE_DIVIDE(norepi_total * 1000, wt * dur) AS norepi_mcg_kg_min,
  contrast_volume + gentamicin_dose AS nephrotoxin_load,

  aki_7d
FROM cases
LEFT JOIN labs USING (case_id)
LEFT JOIN vitals USING (case_id);
