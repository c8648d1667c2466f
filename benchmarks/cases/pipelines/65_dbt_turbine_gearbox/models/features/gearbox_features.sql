{{ config(tags=['ml', 'nightly']) }}

-- turbine x day, scored once the day's SCADA roll-up has landed
SELECT d.turbine_id,
       d.obs_date,

       DATE_DIFF('day', d.commissioned_on, d.obs_date) / 365.25          AS service_years,
       DATE_DIFF('day', d.last_oil_change, d.obs_date)                   AS oil_days,
       {{ ratio('d.energy', 'd.rated_power * 1000 * 24') }}              AS capacity_factor,
       {{ ratio('d.peak_power', 'd.rated_power') }}                      AS peak_loading,
       d.run_minutes / 1440.0                                            AS run_fraction,
       d.rho                                                             AS air_density,
       {{ ratio('d.wind_sd', 'd.wind_mean') }}                           AS turbulence_intensity,
       {{ ratio('d.rotor_speed * PI() * d.rotor_diameter / 60', 'd.wind_mean') }} AS tip_speed_ratio,
       {{ ratio('d.generator_speed', 'd.rotor_speed * d.gear_ratio') }}  AS speed_agreement,

       d.sump_temp - d.ambient_temp                                      AS sump_rise,
       d.hss_bearing_temp - d.sump_temp                                  AS bearing_over_sump,
       d.sump_temp - AVG(d.sump_temp) OVER (PARTITION BY d.farm_id, d.obs_date) AS sump_vs_farm,
       MAX(d.hss_bearing_temp) OVER w7                                   AS bearing_max_7d,
       d.oil_pressure + d.sump_temp                                      AS lube_stress,
       {{ ratio('d.filter_dp / 100', 'd.oil_pressure') }}                AS filter_loss_fraction,

       {% for n in [7, 30] %}
       AVG(d.vibration) OVER w{{ n }}                                    AS vibration_mean_{{ n }}d,
       SUM(d.emergency_stops) OVER w{{ n }}                              AS estops_{{ n }}d,
       {% endfor %}
       d.vibration - AVG(d.vibration) OVER wb                            AS vibration_excess,
       CASE WHEN d.top_alarm BETWEEN 2100 AND 2199 THEN 1 ELSE 0 END     AS gearbox_alarm,
       STDDEV_SAMP(d.top_alarm) OVER w30                                 AS alarm_volatility_30d,

       o.iron                                                            AS iron_ppm,
       o.iron_step                                                       AS iron_change,
       {{ ratio('o.copper', 'o.iron') }}                                 AS copper_to_iron,
       CASE WHEN o.water > 500 THEN 1 ELSE 0 END                         AS wet_oil,
       ABS(o.viscosity - 320) / 320                                      AS viscosity_drift,
       LAG(d.gearbox_failure_60d, 7) OVER (PARTITION BY d.turbine_id ORDER BY d.obs_date) AS condition_last_week,

       d.gearbox_failure_60d
FROM {{ ref('int_turbine_day') }} d
ASOF LEFT JOIN {{ ref('int_oil') }} o
  ON o.turbine_id = d.turbine_id AND d.obs_date >= o.reported_on
WINDOW w7  AS (PARTITION BY d.turbine_id ORDER BY d.obs_date ROWS BETWEEN 6 PRECEDING AND CURRENT ROW),
       w30 AS (PARTITION BY d.turbine_id ORDER BY d.obs_date ROWS BETWEEN 29 PRECEDING AND CURRENT ROW),
       wb  AS (PARTITION BY d.turbine_id ORDER BY d.obs_date ROWS BETWEEN 45 PRECEDING AND 45 FOLLOWING)
