WITH daily AS (
    SELECT d.*, o.oil_changed_on, o.inspected_on
    FROM {{ ref('stg_turbine_day') }} d
    LEFT JOIN {{ ref('stg_oil_service') }} o
        ON o.turbine_id = d.turbine_id AND o.scada_date = d.scada_date
)

SELECT
    turbine_id,
    scada_date,

    -- loading
    {{ ratio('active_power', 'rated_power * 1000') }} AS capacity_factor,
    {{ ratio('wind_speed_sd', 'wind_speed') }} AS turbulence_intensity,
    {{ ratio('rotor_speed * 2 * pi() / 60 * rotor_diameter / 2', 'wind_speed') }} AS tip_speed_ratio,
    {{ ratio('active_power', 'rotor_speed * 2 * pi() / 60') }} AS rotor_torque_knm,
    air_pressure * 100 / (287.05 * ambient_temp) AS air_density,
    {{ ratio('generator_speed', 'rotor_speed * gear_ratio') }} - 1 AS speed_ratio_error,
    run_time / 1440.0 AS running_share,
    SUM(emergency_stops) {{ last_n_days(30) }} AS emergency_stops_30d,

    -- thermal and lubrication
    oil_temp - ambient_temp AS oil_temp_rise,
    hss_bearing_temp - oil_temp AS bearing_over_oil,
    {{ ratio('oil_temp - ambient_temp', 'active_power / 1000') }} AS temp_rise_per_mw,
    filter_inlet_pressure - filter_outlet_pressure AS filter_pressure_drop,
    hss_bearing_temp + vibration_rms AS bearing_stress,

    -- trends
    {% for n in [7, 30] %}
    AVG(vibration_rms) {{ last_n_days(n) }} AS vibration_avg_{{ n }}d,
    SUM(debris_count) {{ last_n_days(n) }} AS debris_{{ n }}d,
    {% endfor %}
    vibration_rms - LAG(vibration_rms, 14) OVER (PARTITION BY turbine_id ORDER BY scada_date) AS vibration_change_14d,
    AVG(hss_bearing_temp) OVER (
        PARTITION BY turbine_id ORDER BY scada_date
        ROWS BETWEEN 7 PRECEDING AND 7 FOLLOWING
    ) AS bearing_temp_smooth,

    -- service history
    (scada_date - commissioned_on) / 365.25 AS years_in_service,
    scada_date - oil_changed_on AS days_since_oil_change,
    scada_date - inspected_on AS days_since_inspection,

    gearbox_failure_60d
FROM daily
