{{ config(tags=['ml']) }}

SELECT turbine_id
     , obs_day

     -- duty
     , DATE_DIFF('day', commissioned_on, obs_day) / 365.25 AS service_years
     , {{ ratio('energy', 'rated_power * 1000 * 24') }} AS capacity_factor
     , {{ ratio('active_power', 'rated_power') }} AS load_fraction
     , {{ ratio('active_power', 'omega') }} AS shaft_torque_knm
     , {{ ratio('omega * rotor_diameter / 2', 'wind_speed') }} AS tip_speed_ratio
     , {{ ratio('wind_speed_sd', 'wind_speed') }} AS turbulence_intensity
     , {{ ratio('generator_speed', 'rotor_speed * gear_ratio') }} - 1 AS speed_mismatch
     , run_hours / 24.0 AS running_share
     , SUM(emergency_stops) {{ last_n_days(30) }} AS estops_30d

     -- thermal and lubrication
     , oil_temp - nacelle_temp AS oil_temp_rise
     , bearing_temp - oil_temp AS bearing_over_oil
     , bearing_temp - ambient_temp AS bearing_over_ambient
     , bearing_temp - AVG(bearing_temp) OVER (PARTITION BY site_id, obs_day) AS bearing_vs_site
     , filter_inlet_pressure - filter_outlet_pressure AS filter_pressure_drop
     , DATE_DIFF('day', oil_changed_on, obs_day) AS days_since_oil_change
     , LN(1 + SUM(particle_count) {{ last_n_days(14) }}) AS log_debris_14d

     -- vibration
     , {{ ratio('vibration_peak', 'vibration_rms') }} AS crest_factor
     {%- for n in [7, 30] %}
     , AVG(vibration_rms) {{ last_n_days(n) }} AS vibration_mean_{{ n }}d
     {%- endfor %}
     , vibration_rms - LAG(vibration_rms, 7) OVER (PARTITION BY turbine_id ORDER BY obs_day) AS vibration_change_7d
     , AVG(vibration_peak) OVER (PARTITION BY turbine_id ORDER BY obs_day
                                 ROWS BETWEEN 5 PRECEDING AND 5 FOLLOWING) AS vibration_peak_smooth
     , vibration_rms + oil_temp + rotor_speed AS drivetrain_stress

     -- history
     , COALESCE(repair_spend, 0) AS gearbox_repair_spend

     , gearbox_failure_60d
FROM {{ ref('int_turbine_day') }}
