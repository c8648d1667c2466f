SELECT d.*,
       t.commissioned_on,
       t.rated_power,
       t.rotor_diameter,
       t.gear_ratio,
       d.barometric_pressure * 100 / (287.05 * (d.ambient_temp + 273.15)) AS rho
FROM {{ source('scada', 'turbine_daily') }} d
JOIN {{ source('scada', 'turbines') }} t ON t.turbine_id = d.turbine_id
