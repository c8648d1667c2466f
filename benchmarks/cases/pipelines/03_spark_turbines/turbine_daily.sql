-- Databricks job: gearbox early warning, runs after midnight
SET spark.sql.shuffle.partitions = 400;

CREATE OR REPLACE TEMPORARY VIEW scada_daily AS
SELECT
  turbine_id,
  to_date(reading_ts) AS obs_date,
  avg(active_power) AS mean_power,
  avg(wind_speed) AS mean_wind,
  stddev_samp(wind_speed) / avg(wind_speed) AS wind_variability,
  avg(rotor_speed) AS mean_rpm,
  max(gearbox_oil_temp) AS peak_oil_temp,
  avg(bearing_temp - ambient_temp) AS bearing_rise,
  max(bearing_temp + gearbox_oil_temp) AS thermal_load,
  avg(air_pressure * 100 / (287.05 * (ambient_temp + 273.15))) AS air_density,
  percentile_approx(vibration, 0.9) AS vib_p90,
  sum(CAST(alarm_code <> 0 AS INT)) AS alarm_records,
  size(collect_set(nullif(alarm_code, 0))) AS distinct_alarms
FROM `ops`.`scada_10min`
WHERE active_power IS NOT NULL
GROUP BY turbine_id, to_date(reading_ts);

INSERT OVERWRITE TABLE ml.gearbox_features
SELECT /*+ BROADCAST(m) */
  d.*,
  months_between(d.obs_date, m.commissioned_on) / 12 AS turbine_age,
  d.mean_power / (m.rated_power * 1000) AS capacity_factor,
  m.rated_power - d.mean_power AS power_headroom,
  try_divide(d.mean_power * 1000,
             0.5 * d.air_density * pi() * pow(m.rotor_diameter / 2, 2) * pow(d.mean_wind, 3)) AS power_coefficient,
  try_divide(d.mean_rpm * pi() * m.rotor_diameter / 60, d.mean_wind) AS tip_speed_ratio,
  IF(d.peak_oil_temp >= m.oil_temp_limit, 1, 0) AS oil_over_limit,
  avg(d.vib_p90) OVER (PARTITION BY d.turbine_id ORDER BY d.obs_date
                       ROWS BETWEEN 30 PRECEDING AND 1 PRECEDING) AS vib_baseline,
  avg(d.bearing_rise) OVER (PARTITION BY d.turbine_id ORDER BY d.obs_date
                            ROWS BETWEEN 3 PRECEDING AND 3 FOLLOWING) AS bearing_rise_7d,
  d.vib_p90 - lag(d.vib_p90, 7) OVER (PARTITION BY d.turbine_id ORDER BY d.obs_date) AS vib_weekly_change,
  d.bearing_rise - avg(d.bearing_rise) OVER (PARTITION BY m.site_id, d.obs_date) AS rise_vs_site,
  sum(d.alarm_records) OVER (PARTITION BY d.turbine_id ORDER BY d.obs_date
                             ROWS 13 PRECEDING) AS alarms_14d,
  CASE WHEN d.vib_p90 > 7.1 THEN 'D' WHEN d.vib_p90 > 4.5 THEN 'C'
       WHEN d.vib_p90 > 2.8 THEN 'B' ELSE 'A' END AS vib_zone,
  greatest(d.alarm_records - 3, 0) * (1 + l.failed_next_14d) AS alarm_severity,
  l.failed_next_14d
FROM scada_daily d
JOIN ops.turbine_master m ON m.turbine_id = d.turbine_id
JOIN ml.gearbox_labels l ON l.turbine_id = d.turbine_id AND l.label_date = d.obs_date;
