#standardSQL
/* Home peritoneal dialysis: permanent transfer to haemodialysis within 180 days.
   BigQuery. Grain: patient x quarterly review. */

CREATE OR REPLACE TABLE `renal_ml.pd_transfer_features`
PARTITION BY review_date
CLUSTER BY patient_key AS

WITH cycler AS (
  SELECT
    r.review_key,
    COUNT(DISTINCT s.session_date) AS nights,
    AVG(s.net_uf_ml) AS uf_mean,
    STDDEV(s.net_uf_ml) AS uf_sd,
    AVG(s.alarm_count) AS alarms,
    AVG(s.drain_minutes) AS drain_mean,
    SAFE_DIVIDE(SUM(s.delivered_dwell_min), SUM(s.prescribed_dwell_min)) AS dwell_frac,
    SAFE_DIVIDE(COUNTIF(s.dextrose_pct >= 4.25), COUNT(*)) AS strong_bags
  FROM `renal.reviews` AS r
  JOIN `renal.cycler_sessions` AS s
    ON s.patient_key = r.patient_key
   AND s.session_date BETWEEN DATE_SUB(r.review_date, INTERVAL 28 DAY)
                          AND DATE_SUB(r.review_date, INTERVAL 1 DAY)
  GROUP BY 1
),

infections AS (
  SELECT
    r.review_key,
    COUNTIF(i.infection_type = 'PERITONITIS'
            AND i.diagnosed_date >= DATE_SUB(r.review_date, INTERVAL 365 DAY)) AS peritonitis,
    COUNTIF(i.infection_type = 'EXIT_SITE'
            AND i.diagnosed_date >= DATE_SUB(r.review_date, INTERVAL 365 DAY)) AS exit_site,
    MAX(i.diagnosed_date) AS latest
  FROM `renal.reviews` AS r
  JOIN `renal.infections` AS i
    ON i.patient_key = r.patient_key
   AND i.diagnosed_date < r.review_date
  GROUP BY 1
),

stays AS (
  SELECT patient_key, MAX(discharge_date) AS last_discharge
  FROM `renal.inpatient_stays`
  GROUP BY 1
)

SELECT
  r.review_key,
  r.patient_key,
  r.review_date,

  DATE_DIFF(r.review_date, p.pd_start_date, DAY) / 30.44 AS months_on_pd,
  IF(p.diabetes_at_start, 1, 0) AS diabetic,
  IF(p.catheter_method = 'LAPAROSCOPIC', 1, 0) AS laparoscopic_catheter,
  IF(r.has_care_partner, 0, 1) + IF(r.home_storage_ok, 0, 1)
    + IF(p.ethnic_group != 'WHITE', 1, 0) AS home_support_risk,

  r.weight_kg / POW(r.height_cm / 100, 2) AS bmi,
  SQRT(r.height_cm * r.weight_kg / 3600) AS bsa_m2,
  r.weight_kg - r.dry_weight_kg AS kg_over_dry_weight,
  r.fill_volume_ml / r.weight_kg AS fill_ml_per_kg,
  (r.systolic_bp + 2 * r.diastolic_bp) / 3 AS mean_arterial_pressure,

  r.peritoneal_ktv + r.renal_ktv AS total_weekly_ktv,
  SAFE_DIVIDE(r.renal_ktv, r.peritoneal_ktv + r.renal_ktv) AS renal_share_of_clearance,
  IF(r.urine_volume_24h < 0.1, 1, 0) AS anuric,
  c.uf_mean + r.urine_volume_24h AS daily_fluid_removal,
  SAFE_DIVIDE(r.dialysate_creatinine, r.serum_creatinine) AS dp_creatinine,
  r.albumin - LAG(r.albumin) OVER visits AS albumin_change,
  AVG(r.phosphate) OVER (visits ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) AS phosphate_3_review_avg,
  AVG(r.renal_ktv) OVER (visits ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) AS renal_ktv_smoothed,
  r.calcium + 0.8 * (4.0 - r.albumin) AS corrected_calcium,

  IFNULL(c.nights, 0) / 28 AS nights_treated_share,
  c.uf_sd AS uf_variability_ml,
  c.alarms AS alarms_per_session,
  c.drain_mean AS avg_drain_minutes,
  c.dwell_frac AS dwell_delivered_share,
  c.strong_bags AS hypertonic_session_share,

  IFNULL(i.peritonitis, 0) AS peritonitis_12m,
  IFNULL(i.exit_site, 0) AS exit_site_infections_12m,
  DATE_DIFF(r.review_date, i.latest, DAY) AS days_since_infection,
  DATE_DIFF(r.review_date, h.last_discharge, DAY) AS days_since_discharge,

  r.hd_transfer_180d
FROM `renal.reviews` AS r
JOIN `renal.patients` AS p ON p.patient_key = r.patient_key
LEFT JOIN cycler AS c ON c.review_key = r.review_key
LEFT JOIN infections AS i ON i.review_key = r.review_key
LEFT JOIN stays AS h ON h.patient_key = r.patient_key
WHERE r.review_date <= DATE_SUB(CURRENT_DATE(), INTERVAL 180 DAY)
WINDOW visits AS (PARTITION BY r.patient_key ORDER BY r.review_date);
