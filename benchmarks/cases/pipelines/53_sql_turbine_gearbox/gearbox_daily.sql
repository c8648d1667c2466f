-- BigQuery. Gearbox early-warning inputs, one row per turbine-day.
-- The model runs just after midnight, once the day's SCADA roll-up has landed.
CREATE OR REPLACE TABLE `wind_ml.gearbox_daily`
PARTITION BY day
CLUSTER BY turbine_id AS

WITH joined AS (
  SELECT
    s.*,
    UNIX_DATE(s.day) AS day_no,
    t.site_id,
    t.rated_kw,
    t.rotor_diameter,
    t.commissioned_on,
    m.mast_temp,
    m.mast_pressure,
    l.gearbox_fail_30d
  FROM `wind_raw.scada_daily` AS s
  JOIN `wind_raw.turbines` AS t ON t.turbine_id = s.turbine_id
  LEFT JOIN `wind_raw.met_mast_daily` AS m ON m.site_id = t.site_id AND m.day = s.day
  LEFT JOIN `wind_ml.labels` AS l ON l.turbine_id = s.turbine_id AND l.day = s.day
)

SELECT
  turbine_id,
  day,

  # duty
  DATE_DIFF(day, commissioned_on, DAY) / 365.25 AS years_in_service,
  SAFE_DIVIDE(energy_kwh, rated_kw * 24) AS capacity_factor,
  SAFE_DIVIDE(energy_kwh, run_hours) AS running_power_kw,
  SUM(energy_kwh) OVER w30 / 1000 AS energy_mwh_30d,
  ACOS(-1) * rotor_diameter * rotor_rpm / 60 AS tip_speed_ms,
  SAFE_DIVIDE(generator_rpm, rotor_rpm) AS speed_ratio,
  SAFE_DIVIDE(wind_sd, wind_mean) AS turbulence_intensity,
  mast_pressure * 100 / (287.05 * ((mast_temp - 32) * 5 / 9 + 273.15)) AS air_density,
  SUM(emergency_stops) OVER w30 AS estops_30d,

  # thermal
  hss_bearing_temp - oil_temp AS bearing_over_oil,
  oil_temp - mast_temp AS oil_over_ambient,
  MAX(hss_bearing_temp) OVER w7 AS bearing_temp_max_7d,
  hss_bearing_temp - AVG(hss_bearing_temp) OVER site_day AS bearing_temp_vs_site,
  COUNTIF(oil_temp > 75) OVER w30 AS hot_oil_days_30d,

  # vibration and lubrication
  SAFE_DIVIDE(vib_peak, vib_rms) AS crest_factor,
  AVG(vib_rms) OVER wk AS vib_level_7d,
  SAFE_DIVIDE(vib_rms - AVG(vib_rms) OVER ref, STDDEV(vib_rms) OVER ref) AS vib_zscore,
  filter_inlet_pressure - filter_outlet_pressure AS filter_dp,
  SUM(debris_count) OVER w7 AS debris_7d,
  SAFE_DIVIDE(SUM(debris_count) OVER w30, SUM(run_hours) OVER w30) AS debris_per_run_hour_30d,
  vib_rms + oil_temp + filter_inlet_pressure AS drivetrain_load,

  # events
  IF(top_alarm_code IN (2104, 2105, 2110), 1, 0) AS lubrication_alarm,
  DATE_DIFF(day, MAX(IF(oil_changed, day, NULL)) OVER to_date, DAY) AS days_since_oil_change,
  COALESCE(MAX(gearbox_fail_30d) OVER prev14, 0) AS recent_trouble,

  gearbox_fail_30d
FROM joined
WINDOW
  w7 AS (PARTITION BY turbine_id ORDER BY day_no RANGE BETWEEN 6 PRECEDING AND CURRENT ROW),
  wk AS (PARTITION BY turbine_id ORDER BY day_no DESC ROWS BETWEEN 6 PRECEDING AND CURRENT ROW),
  w30 AS (PARTITION BY turbine_id ORDER BY day_no RANGE BETWEEN 29 PRECEDING AND CURRENT ROW),
  prev14 AS (PARTITION BY turbine_id ORDER BY day_no RANGE BETWEEN 14 PRECEDING AND 1 PRECEDING),
  ref AS (PARTITION BY turbine_id ORDER BY day_no RANGE BETWEEN 120 PRECEDING AND 31 PRECEDING),
  to_date AS (PARTITION BY turbine_id ORDER BY day_no ROWS UNBOUNDED PRECEDING),
  site_day AS (PARTITION BY site_id, day);
