SELECT
    s.turbine_id,
    s.scada_date,
    s.wind_speed,
    s.wind_speed_sd,
    s.active_power,
    s.rotor_speed,
    s.generator_speed,
    s.ambient_temp,
    s.air_pressure,
    s.oil_temp,
    s.hss_bearing_temp,
    s.filter_inlet_pressure,
    s.filter_outlet_pressure,
    s.vibration_rms,
    s.debris_count,
    s.run_time,
    s.emergency_stops,
    t.rated_power,
    t.rotor_diameter,
    t.gear_ratio,
    t.commissioned_on,
    l.gearbox_failure_60d
FROM {{ source('scada', 'daily_summary') }} s
JOIN {{ source('assets', 'turbines') }} t ON t.turbine_id = s.turbine_id
LEFT JOIN {{ source('assets', 'failure_labels') }} l
    ON l.turbine_id = s.turbine_id AND l.scada_date = s.scada_date
