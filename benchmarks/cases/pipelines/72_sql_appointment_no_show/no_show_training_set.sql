#standardSQL
/* Outpatient no-show model (BigQuery).
   Every booked visit is scored at scored_at, 48 hours before the slot.
   The score decides which slots are double-booked. Label: no_show. */

CREATE OR REPLACE TABLE `access_analytics.no_show_train`
PARTITION BY DATE(slot_start) AS

WITH history AS (
  SELECT
    cur.appt_id,
    COUNT(prev.appt_id) AS visits,
    COUNTIF(prev.no_show = 1) AS missed,
    MAX(IF(prev.no_show = 0, prev.slot_start, NULL)) AS last_kept,
    AVG(TIMESTAMP_DIFF(prev.checkin_at, prev.slot_start, MINUTE)) AS mean_late
  FROM `ehr.appointments` AS cur
  LEFT JOIN `ehr.appointments` AS prev
    ON prev.patient_key = cur.patient_key
   AND prev.slot_start < TIMESTAMP_SUB(cur.scored_at, INTERVAL 1 DAY)
   AND prev.slot_start >= TIMESTAMP_SUB(cur.scored_at, INTERVAL 730 DAY)
  GROUP BY 1
),

portal AS (
  SELECT a.appt_id, COUNT(*) AS logins
  FROM `ehr.appointments` AS a
  JOIN `ehr.portal_sessions` AS s
    ON s.patient_key = a.patient_key
   AND s.login_at BETWEEN TIMESTAMP_SUB(a.scored_at, INTERVAL 90 DAY) AND a.scored_at
  GROUP BY 1
)

SELECT
  a.appt_id,
  a.slot_start,
  TIMESTAMP_DIFF(a.slot_start, a.booked_at, HOUR) / 24 AS lead_days,
  EXTRACT(HOUR FROM a.slot_start AT TIME ZONE 'America/Chicago') AS slot_hour,
  IF(EXTRACT(DAYOFWEEK FROM a.slot_start AT TIME ZONE 'America/Chicago') = 2, 1, 0) AS monday_slot,
  IF(a.visit_type = 'NEW', 1, 0) AS new_patient,
  IF(a.booking_channel = 'PORTAL', 1, 0) AS self_booked,
  LEAST(a.reschedule_count, 5) AS reschedules_capped,
  h.visits AS prior_visits_2y,
  SAFE_DIVIDE(h.missed, h.visits) AS prior_miss_rate,
  TIMESTAMP_DIFF(a.scored_at, h.last_kept, DAY) AS days_since_kept_visit,
  h.mean_late AS usual_lateness_min,
  AVG(a.no_show) OVER (
    PARTITION BY a.provider_key ORDER BY a.slot_start
    ROWS BETWEEN 199 PRECEDING AND CURRENT ROW) AS provider_miss_rate,
  IFNULL(p.logins, 0) AS portal_logins_90d,
  IF(a.confirmed_at <= a.scored_at, 1, 0) AS confirmed,
  TIMESTAMP_DIFF(COALESCE(a.checkin_at, a.slot_start), a.booked_at, MINUTE) / 1440 AS access_wait_days,
  LN(1 + a.distance_mi) AS log_distance,
  SAFE_DIVIDE(a.distance_mi, a.drive_time_sec / 3600) AS route_speed_mph,
  2 * a.drive_time_sec + a.slot_length_min AS time_commitment,
  SAFE_DIVIDE(a.transit_time_min * 60, a.drive_time_sec) AS transit_penalty,
  a.copay_usd + a.balance_due_cents / 100 AS owed_at_visit,
  IF(a.forecast_precip_mm >= 10, 1, 0) AS heavy_rain_forecast,
  (a.forecast_low_f - 32) * 5 / 9 AS forecast_low_c,
  CASE
    WHEN a.mobile_on_file AND a.race_ethnicity IN ('White', 'Asian') THEN 1
    WHEN a.mobile_on_file THEN 2
    ELSE 3
  END AS outreach_tier,
  a.no_show
FROM `ehr.appointments` AS a
JOIN history AS h USING (appt_id)
LEFT JOIN portal AS p USING (appt_id)
WHERE DATE(a.slot_start) BETWEEN '2022-01-01' AND '2024-06-30'
  AND a.booked_at <= a.scored_at;
