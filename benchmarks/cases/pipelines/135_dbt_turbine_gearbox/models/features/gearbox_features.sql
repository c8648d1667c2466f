SELECT
    r.turbine_id
  , r.log_date

  -- duty
  , DATE_DIFF('day', r.commissioned_on, r.log_date) / 365.25      AS service_years
  , r.energy / (r.rated_power * 1000 * 24)                        AS capacity_factor
  , r.rated_power * 1e6 / (PI() * POWER(r.rotor_diameter / 2, 2)) AS specific_power
  , r.wind_std / NULLIF(r.wind, 0)                                AS turbulence_intensity
  , r.p_air / ({{ var('gas_constant_air') }} * r.t_amb)           AS air_density
  , (r.energy / NULLIF(r.run_hours, 0))
        / NULLIF(r.gen_speed * 2 * PI() / 60, 0)                  AS hss_torque_knm
  , r.run_hours_mth / 24                                          AS running_share_30d
  , r.trips_mth                                                   AS trips_30d

  -- thermal
  , r.t_oil - r.t_amb                                             AS oil_rise
  , r.t_brg - r.t_oil                                             AS bearing_over_oil
  , r.t_oil_wk - r.t_oil_mth                                      AS oil_temp_drift
  , r.t_brg_peak                                                  AS bearing_peak_7d

  -- lubrication and vibration
  , r.oil_p_pump - r.oil_p_inlet                                  AS filter_pressure_drop
  , r.inlet_med                                                   AS inlet_pressure_level
  , o.iron                                                        AS latest_iron
  , o.viscosity_40 / o.viscosity_new - 1                          AS viscosity_change
  , DATE_DIFF('day', o.reported_on, r.log_date)                   AS days_since_oil_report
  , r.vib / r.vib_alarm_level                                     AS vib_to_alarm
  , r.vib_wk / NULLIF(r.vib_mth, 0)                               AS vib_trend
  , r.vib_wk + r.t_brg_peak                                       AS bearing_stress

  , l.gearbox_fail_60d
FROM {{ ref('int_scada_rolling') }} r
ASOF LEFT JOIN {{ source('fleet', 'oil_samples') }} o
    ON r.turbine_id = o.turbine_id AND r.log_date >= o.reported_on
JOIN {{ source('fleet', 'failure_labels') }} l
    ON l.turbine_id = r.turbine_id AND l.log_date = r.log_date
