{{ config(tags=['ml']) }}

with daily as (

    select
        d.*,
        o.iron,
        o.reported_on
    from {{ ref('stg_turbine_day') }} as d
    asof left join {{ source('ops', 'oil_samples') }} as o
        on d.turbine_id = o.turbine_id and d.obs_day >= o.reported_on

)

select
    turbine_id,
    obs_day,

    -- duty
    date_diff('day', commissioned_on, obs_day) / 365.25 as service_years,
    {{ ratio('power_avg', 'rated_power * 1000') }} as load_fraction,
    {{ ratio('energy', 'rated_power * 24') }} as capacity_factor,
    run_time / 24.0 as running_share,
    {{ ratio('power_avg', 'rotor_speed * 2 * pi() / 60') }} as rotor_torque_knm,
    {{ ratio('rotor_speed * 2 * pi() / 60 * rotor_diameter / 2', 'wind_speed') }} as tip_speed_ratio,
    {{ ratio('wind_speed_sd', 'wind_speed') }} as wind_variability,
    abs((wind_dir - nacelle_dir + 540) % 360 - 180) as yaw_error,
    ambient_pressure * 100 / (287.05 * ambient_temp) as air_density,

    -- thermal
    oil_temp - nacelle_temp as oil_over_nacelle,
    hss_brg_temp - oil_temp as bearing_over_oil,
    hss_brg_temp - ambient_temp as bearing_over_ambient,
    {% for n in [7, 30] %}
    avg(oil_temp) {{ trailing(n) }} as oil_temp_mean_{{ n }}d,
    {% endfor %}

    -- vibration
    {{ ratio('vib_peak', 'vib_rms') }} as crest_factor,
    max(vib_rms) {{ trailing(14) }} as vib_max_14d,
    vib_rms - lag(vib_rms, 7) over (partition by turbine_id order by obs_day) as vib_change_7d,
    avg(vib_rms) over (
        partition by turbine_id order by obs_day
        rows between 3 preceding and 3 following
    ) as vib_level_7d,

    -- lubrication and events
    filter_p_in - filter_p_out as filter_pressure_drop,
    iron as iron_latest,
    date_diff('day', reported_on, obs_day) as days_since_oil_report,
    sum(trips) {{ trailing(30) }} as trips_30d,
    avg(status_code) {{ trailing(7) }} as status_level_7d,
    max(gbx_fail_60d) {{ trailing(90) }} as watchlist_90d,

    gbx_fail_60d

from daily
