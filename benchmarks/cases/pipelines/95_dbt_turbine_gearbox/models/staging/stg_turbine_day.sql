SELECT
  d.turbine_id
  , d.obs_date
  , t.farm_id
  , t.rated_power
  , t.rotor_diameter
  , t.gear_ratio
  , t.commissioned_date
  , d.energy
  , d.run_hours
  , d.wind_mean
  , d.wind_sd
  , d.wind_dir
  , d.rotor_speed
  , d.gen_speed
  , d.ambient_temp
  , d.oil_temp
  , d.hss_bearing_temp
  , d.cooler_outlet_temp
  , d.filter_inlet_pressure
  , d.filter_outlet_pressure
  , d.vib_rms
  , d.vib_peak
  , d.debris_count
  , d.emergency_stops
  , d.last_oil_change_date
  , d.gearbox_failure_60d
FROM {{ source('scada', 'daily_summary') }} d
JOIN {{ source('assets', 'turbines') }} t
  ON t.turbine_id = d.turbine_id
