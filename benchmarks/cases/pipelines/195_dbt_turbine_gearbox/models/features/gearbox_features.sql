{{ config(tags=['ml']) }}

{% set tracked = ['oil_temp', 'bearing_temp', 'vibration_rms'] %}

WITH base AS (
  SELECT
    d.*,
    o.iron,
    o.viscosity,
    o.nominal_viscosity,
    o.last_report,
    l.gearbox_failure_60d,
    AVG(d.vibration_rms) OVER (
      PARTITION BY d.turbine_id ORDER BY d.obs_date
      ROWS BETWEEN 7 PRECEDING AND 7 FOLLOWING
    ) AS vib_level,
    AVG(d.vibration_rms) OVER (
      PARTITION BY d.turbine_id ORDER BY d.obs_date
      ROWS BETWEEN 180 PRECEDING AND 31 PRECEDING
    ) AS vib_reference
  FROM {{ ref('stg_turbine_days') }} AS d
  LEFT JOIN {{ ref('stg_oil_asof') }} AS o
    ON o.turbine_id = d.turbine_id AND o.obs_date = d.obs_date
  INNER JOIN {{ source('assets', 'failure_labels') }} AS l
    ON l.turbine_id = d.turbine_id AND l.obs_date = d.obs_date
)

SELECT
  turbine_id,
  obs_date,

  -- duty
  DATEDIFF(obs_date, commissioned_on) / 365.25 AS service_years,
  run_hours / 24 AS run_fraction,
  energy / (rated_power * 1000 * 24) AS capacity_factor,
  running_kw / rated_power AS load_fraction,
  wind_speed_sd / NULLIF(wind_speed, 0) AS turbulence_intensity,
  (rotor_speed * 2 * PI() / 60) * (rotor_diameter / 2) / NULLIF(wind_speed, 0) AS tip_speed_ratio,
  running_kw / NULLIF(rotor_speed * 2 * PI() / 60, 0) AS shaft_torque_knm,
  air_pressure * 100 / (287.05 * (ambient_temp + 273.15)) AS air_density,
  generator_speed / NULLIF(rotor_speed * gear_ratio, 0) - 1 AS speed_mismatch,
  SUM(emergency_stops) OVER (
    PARTITION BY turbine_id ORDER BY obs_date ROWS BETWEEN 29 PRECEDING AND CURRENT ROW
  ) AS estops_30d,

  -- condition
  oil_temp - ambient_temp AS oil_temp_rise,
  bearing_temp - oil_temp AS bearing_over_oil,
  bearing_temp / NULLIF(ambient_temp, 0) AS thermal_ratio,
  bearing_temp - AVG(bearing_temp) OVER (PARTITION BY site_id, obs_date) AS bearing_vs_site,
  {% for c in tracked %}
  AVG({{ c }}) OVER (
    PARTITION BY turbine_id ORDER BY obs_date ROWS BETWEEN 13 PRECEDING AND CURRENT ROW
  ) AS {{ c }}_avg_14d,
  {% endfor %}
  vib_level / NULLIF(vib_reference, 0) AS vibration_growth,
  CASE WHEN vib_level > 4.5 THEN 1 ELSE 0 END AS vibration_alert,

  -- lubrication
  filter_inlet_pressure - filter_outlet_pressure AS filter_dp,
  LN(1 + iron) AS log_iron,
  viscosity / nominal_viscosity - 1 AS viscosity_shift,
  DATEDIFF(obs_date, last_report) AS oil_report_age_days,
  LAG(gearbox_failure_60d, 7) OVER (PARTITION BY turbine_id ORDER BY obs_date) AS prior_week_state,

  gearbox_failure_60d
FROM base
