#standardSQL
/* Outpatient no-show model (BigQuery).
   Scored at score_ts, 48 hours ahead of the slot, to build the call-back list. */

CREATE OR REPLACE TABLE `ambulatory_ml.no_show_training`
PARTITION BY DATE(slot_start_ts) AS

WITH appts AS (
  SELECT
    appt_id, patient_id, clinic_id, booked_ts, slot_start_ts, score_ts,
    slot_length, visit_kind, referral_ts, copay_due, checkin_ts, no_show
  FROM `ambulatory.appointments`
  WHERE booked_ts <= score_ts
),

history AS (
  SELECT
    a.appt_id,
    COUNT(h.past_visit_ts) AS n_visits,
    COUNTIF(h.past_visit_status = 'MISSED') AS n_missed,
    COUNTIF(h.past_visit_status = 'LATE_CANCEL') AS n_late_cancel,
    MAX(IF(h.past_visit_status = 'SEEN', h.past_visit_ts, NULL)) AS last_seen_ts
  FROM appts AS a
  LEFT JOIN `ambulatory.visit_log` AS h
    ON h.patient_id = a.patient_id
   AND h.past_visit_ts >= TIMESTAMP_SUB(a.score_ts, INTERVAL 365 DAY)
   AND h.status_recorded_ts < a.score_ts
  GROUP BY a.appt_id
),

messages AS (
  SELECT
    a.appt_id,
    COUNTIF(m.sent_ts < a.score_ts) AS n_sent,
    LOGICAL_OR(m.reply_ts < a.score_ts AND m.reply_code = 'CONFIRM') AS confirmed
  FROM appts AS a
  LEFT JOIN `ambulatory.reminders` AS m ON m.appt_id = a.appt_id
  GROUP BY a.appt_id
),

profile AS (
  SELECT a.appt_id, p.travel_distance, p.transit_time, p.portal_login_ts,
         p.active_meds, p.chronic_conditions, p.open_balance, p.ethnic_group
  FROM appts AS a
  JOIN `ambulatory.patient_daily` AS p
    ON p.patient_id = a.patient_id AND p.profile_ts <= a.score_ts
  WHERE TRUE
  QUALIFY ROW_NUMBER() OVER (PARTITION BY a.appt_id ORDER BY p.profile_ts DESC) = 1
)

SELECT
  a.appt_id,
  a.slot_start_ts,
  TIMESTAMP_DIFF(a.slot_start_ts, a.booked_ts, HOUR) / 24 AS lead_days,
  TIMESTAMP_DIFF(a.booked_ts, a.referral_ts, DAY) AS referral_to_booking_days,
  EXTRACT(HOUR FROM a.slot_start_ts AT TIME ZONE 'America/Chicago') AS slot_hour,
  EXTRACT(DAYOFWEEK FROM a.slot_start_ts AT TIME ZONE 'America/Chicago') IN (2, 6) AS is_monday_or_friday,
  a.visit_kind = 'NEW' AS is_new_patient_visit,
  TIMESTAMP_DIFF(COALESCE(a.checkin_ts, a.slot_start_ts), a.slot_start_ts, MINUTE) AS punctuality_min,
  h.n_visits AS appointments_12m,
  (h.n_missed + 1) / (h.n_visits + 8) AS missed_rate_12m,
  SAFE_DIVIDE(h.n_late_cancel, h.n_visits) AS late_cancel_rate_12m,
  TIMESTAMP_DIFF(a.score_ts, h.last_seen_ts, DAY) AS days_since_last_seen,
  m.n_sent AS reminders_sent,
  IFNULL(m.confirmed, FALSE) AS has_confirmed,
  TIMESTAMP_DIFF(a.score_ts, p.portal_login_ts, DAY) <= 30 AS portal_active_30d,
  p.travel_distance * 1.609344 AS distance_km,
  (2 * p.transit_time + a.slot_length) / 60 AS time_commitment_hours,
  SAFE_DIVIDE(p.transit_time / 60, a.slot_length) AS travel_to_slot_ratio,
  CASE p.ethnic_group WHEN 'HISP' THEN 2 WHEN 'BLACK' THEN 2 WHEN 'WHITE' THEN 0 ELSE 1 END AS outreach_tier,
  p.active_meds >= 5 AS polypharmacy,
  LEAST(p.chronic_conditions, 6) AS condition_count_capped,
  a.copay_due + p.open_balance AS amount_owed_at_visit,
  w.forecast_precip / 25.4 AS forecast_precip_in,
  w.forecast_low * 9 / 5 + 32 < 20 AS severe_cold_forecast,
  AVG(a.no_show) OVER (
    PARTITION BY a.clinic_id ORDER BY UNIX_SECONDS(a.slot_start_ts)
    ROWS BETWEEN 199 PRECEDING AND CURRENT ROW) AS clinic_recent_pressure,
  a.no_show
FROM appts AS a
JOIN history AS h ON h.appt_id = a.appt_id
JOIN messages AS m ON m.appt_id = a.appt_id
LEFT JOIN profile AS p ON p.appt_id = a.appt_id
LEFT JOIN `external.forecast_72h` AS w
  ON w.clinic_id = a.clinic_id
 AND w.forecast_for_date = DATE(a.slot_start_ts, 'America/Chicago');
