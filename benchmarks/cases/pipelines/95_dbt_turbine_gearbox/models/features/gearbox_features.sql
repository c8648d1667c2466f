{{ config(partition_by=['obs_date']) }}

WITH derived AS (
  SELECT
    *
    , oil_temp - ambient_temp AS oil_rise
    , {{ ratio('energy', 'run_hours') }} AS running_kw
  FROM {{ ref('stg_turbine_day') }}
)

SELECT
  turbine_id
  , obs_date
  , gearbox_failure_60d

  -- loading
  , {{ ratio('energy', 'rated_power * 24') }} AS capacity_factor
  , run_hours / 24 AS run_fraction
  , {{ ratio('running_kw', 'rotor_speed * 2 * PI() / 60') }} AS rotor_torque_knm
  , {{ ratio('rotor_speed * 2 * PI() / 60 * rotor_diameter / 2', 'wind_mean') }} AS tip_speed_ratio
  , {{ ratio('wind_sd', 'wind_mean') }} AS turbulence_intensity
  , {{ ratio('gen_speed', 'rotor_speed * gear_ratio') }} - 1 AS speed_ratio_error
  , SUM(wind_dir) {{ trailing_days(30) }} AS wind_exposure_30d
  , SUM(emergency_stops) {{ trailing_days(90) }} AS estops_90d
  , SUM(energy) {{ trailing_days(365) }} / 1000 AS mwh_365d

  -- thermal and lubrication
  , oil_rise AS oil_over_ambient
  , hss_bearing_temp - oil_temp AS bearing_over_oil
  , oil_temp - cooler_outlet_temp AS cooler_drop
  , oil_rise - AVG(oil_rise) OVER (PARTITION BY farm_id, obs_date) AS oil_rise_vs_farm
  , MAX(hss_bearing_temp) {{ trailing_days(7) }} AS bearing_max_7d
  , SUM(CASE WHEN oil_temp > 75 THEN 1 ELSE 0 END) {{ trailing_days(30) }} AS hot_oil_days_30d
  , filter_inlet_pressure - filter_outlet_pressure AS filter_dp
  , DATEDIFF(obs_date, last_oil_change_date) AS oil_days

  -- condition monitoring
  , {{ ratio('vib_peak', 'vib_rms') }} AS crest_factor
  , AVG(vib_rms) OVER (PARTITION BY turbine_id ORDER BY obs_date ROWS BETWEEN 7 PRECEDING AND 7 FOLLOWING) AS vib_smoothed
  , vib_rms - LAG(vib_rms, 14) OVER (PARTITION BY turbine_id ORDER BY obs_date) AS vib_change_14d
  , SUM(debris_count) {{ trailing_days(30) }} AS debris_30d
  , {{ ratio('debris_count', 'MAX(debris_count) OVER (PARTITION BY turbine_id)') }} AS debris_scaled

  -- asset
  , DATEDIFF(obs_date, commissioned_date) / 365.25 AS service_years
  , rated_power * 1000 / (PI() * POWER(rotor_diameter / 2, 2)) AS specific_power_w_m2
  , AVG(gearbox_failure_60d) OVER (PARTITION BY farm_id) AS site_severity
FROM derived
