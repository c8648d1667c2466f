-- Pump failure model, scored as each hourly reading arrives.
CREATE OR REPLACE TABLE pump_features AS
WITH base AS (
  SELECT r.*, p.rated_flow, p.rated_power, p.rated_speed, p.commissioned_at,
    m.completed_at, r.discharge_pressure - r.suction_pressure AS dp
  FROM readings r
  JOIN pumps p USING (pump_id)
  ASOF LEFT JOIN maintenance m ON r.pump_id = m.pump_id AND r.ts >= m.completed_at
)
SELECT pump_id, ts, fails_within_7d,
  dp AS differential_pressure,
  dp * 1e5 / (density * 9.81) AS head_m,
  (dp * 1e5 * flow / 3600) / nullif(motor_power * 1000, 0) AS efficiency,
  flow / nullif(rated_flow, 0) AS flow_ratio,
  motor_power / nullif(rated_power, 0) AS load_factor,
  speed / nullif(rated_speed, 0) AS speed_ratio,
  motor_power / nullif(flow, 0) AS specific_energy,
  bearing_temp - (ambient_temp - 32) / 1.8 AS bearing_temp_rise,
  winding_temp - (ambient_temp - 32) * 5 / 9 AS winding_temp_rise,
  avg(vibration) OVER day_w AS vibration_mean_24h,
  stddev_samp(vibration) OVER day_w AS vibration_std_24h,
  vibration - lag(vibration) OVER seq AS vibration_delta,
  avg(motor_current) OVER local_w AS current_smoothed,
  max(bearing_temp) OVER day_w AS bearing_temp_max_24h,
  count(*) FILTER (WHERE speed = 0) OVER day_w AS idle_readings_24h,
  date_diff('hour', completed_at, ts) / 24.0 AS days_since_service,
  date_diff('day', commissioned_at, ts) / 365.25 AS pump_age_years,
  coalesce(lag(fails_within_7d) OVER seq, 0) AS recent_health_state
FROM base
WINDOW seq AS (PARTITION BY pump_id ORDER BY ts),
  day_w AS (PARTITION BY pump_id ORDER BY ts RANGE BETWEEN INTERVAL 24 HOURS PRECEDING AND CURRENT ROW),
  local_w AS (PARTITION BY pump_id ORDER BY ts ROWS BETWEEN 3 PRECEDING AND 3 FOLLOWING);
