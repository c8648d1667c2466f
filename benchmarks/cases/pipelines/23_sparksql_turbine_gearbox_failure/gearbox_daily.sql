-- Daily gearbox health features. The job runs after midnight for the day just closed.
CREATE OR REPLACE TEMPORARY VIEW scada_enriched AS
SELECT /*+ BROADCAST(r) */
  s.*,
  r.site_id, r.rated_power, r.rotor_diameter, r.gear_ratio, r.commissioned_on,
  s.energy / 24.0                        AS mean_kw,
  s.air_pressure * 100 / (287.05 * (s.ambient_temp + 273.15)) AS rho
FROM ops.scada_daily s
JOIN ops.turbine_register r ON r.turbine_id = s.turbine_id;

CREATE OR REPLACE TABLE ml.gearbox_daily USING DELTA PARTITIONED BY (obs_date) AS
SELECT
  turbine_id,
  obs_date,
  datediff(obs_date, commissioned_on) / 365.25 AS `asset_age_years`,
  try_divide(mean_kw, rated_power) AS `capacity_factor`,
  run_minutes / 1440.0 AS `running_share`,
  rho AS `air_density`,
  try_divide(wind_speed_sd, wind_speed) AS `turbulence_intensity`,
  try_divide(rotor_speed * 2 * pi() / 60 * rotor_diameter / 2, wind_speed) AS `tip_speed_ratio`,
  try_divide(mean_kw * 1000, 0.5 * rho * pi() * pow(rotor_diameter / 2, 2) * pow(wind_speed, 3)) AS `power_coefficient`,
  generator_speed - rotor_speed * gear_ratio AS `speed_mismatch_rpm`,
  oil_temp - ambient_temp AS `oil_temp_rise`,
  bearing_temp - oil_temp AS `bearing_over_oil`,
  filter_inlet_pressure - filter_outlet_pressure AS `filter_pressure_drop`,
  try_divide(vib_peak, vib_rms) AS `crest_factor`,
  avg(vib_rms) OVER last7 AS `vib_mean_7d`,
  try_divide(vib_rms - avg(vib_rms) OVER prior30, stddev(vib_rms) OVER prior30) AS `vib_zscore_30d`,
  avg(oil_temp) OVER (PARTITION BY turbine_id ORDER BY unix_date(obs_date)
                      RANGE BETWEEN 3 PRECEDING AND 3 FOLLOWING) AS `oil_temp_smooth_7d`,
  oil_temp - avg(oil_temp) OVER (PARTITION BY site_id, obs_date) AS `oil_temp_vs_site`,
  sum(debris_count) OVER last7 AS `debris_7d`,
  sum(emergency_stops) OVER prior30 AS `estops_prior_30d`,
  avg(top_alarm) OVER last7 AS `alarm_level_7d`,
  size(collect_set(top_alarm) OVER last7) AS `distinct_alarms_7d`,
  datediff(obs_date, last_oil_change) AS `days_since_oil_change`,
  datediff(coalesce(next_gearbox_job, obs_date), last_oil_change) AS `service_interval_days`,
  sum(energy) OVER (PARTITION BY turbine_id ORDER BY obs_date
                    ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) / 1e6 AS `cumulative_gwh`,
  fails_within_30d
FROM scada_enriched
WINDOW
  last7   AS (PARTITION BY turbine_id ORDER BY unix_date(obs_date) RANGE BETWEEN 6 PRECEDING AND CURRENT ROW),
  prior30 AS (PARTITION BY turbine_id ORDER BY unix_date(obs_date) RANGE BETWEEN 30 PRECEDING AND 1 PRECEDING);
