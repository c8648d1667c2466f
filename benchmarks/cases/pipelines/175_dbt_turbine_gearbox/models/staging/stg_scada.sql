SELECT turbine_id, obs_day
     , wind_speed, wind_speed_sd, active_power, energy, rotor_speed, generator_speed
     , oil_temp, bearing_temp, nacelle_temp, ambient_temp
     , filter_inlet_pressure, filter_outlet_pressure
     , vibration_rms, vibration_peak, particle_count, run_hours, emergency_stops
     , gearbox_failure_60d
FROM {{ source('ops', 'scada_daily') }}
