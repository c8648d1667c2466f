SELECT
  s.turbine_id,
  s.obs_date,
  s.energy,
  s.run_hours,
  s.wind_speed,
  s.wind_speed_sd,
  s.rotor_speed,
  s.generator_speed,
  s.oil_temp,
  s.bearing_temp,
  s.ambient_temp,
  s.air_pressure,
  s.filter_inlet_pressure,
  s.filter_outlet_pressure,
  s.vibration_rms,
  s.emergency_stops,
  s.energy / NULLIF(s.run_hours, 0) AS running_kw,
  t.site_id,
  t.rated_power,
  t.rotor_diameter,
  t.gear_ratio,
  t.commissioned_on
FROM {{ source('scada', 'daily_summary') }} AS s
INNER JOIN {{ source('assets', 'turbines') }} AS t
  ON t.turbine_id = s.turbine_id
