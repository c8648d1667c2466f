SELECT
    d.turbine_id
  , d.log_date
  , d.energy
  , d.run_hours
  , d.wind_mean        AS wind
  , d.wind_std
  , d.amb_temp         AS t_amb
  , d.baro * 100       AS p_air
  , d.gbx_oil_temp     AS t_oil
  , d.hss_brg_temp     AS t_brg
  , d.oil_p_pump
  , d.oil_p_inlet
  , d.gen_speed
  , d.vib_rms          AS vib
  , d.trip_count
  , t.rated_power
  , t.rotor_diameter
  , t.commissioned_on
  , t.vib_alarm_level
FROM {{ source('fleet', 'scada_daily') }} d
JOIN {{ source('fleet', 'turbines') }} t ON t.turbine_id = d.turbine_id
