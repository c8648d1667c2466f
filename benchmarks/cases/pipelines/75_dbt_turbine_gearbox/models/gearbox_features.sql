-- scored each night once obs_date has closed

select
    turbine_id,
    obs_date,

    date_diff('day', commissioned_on, obs_date) / 365.25 as service_years,
    date_diff('day', last_oil_change_on, obs_date) as days_on_oil,
    rho as air_density,
    power_kw / (rated_power_mw * 1000) as capacity_factor,
    peak_power_kw / rated_power_mw as peak_load_fraction,
    power_kw * 1000 / nullif(0.5 * rho * swept_area * power(wind_ms, 3), 0) as power_coefficient,
    wind_sd_ms / nullif(wind_ms, 0) as turbulence_intensity,
    (rotor_rpm * 2 * pi() / 60) * (rotor_diameter_m / 2) / nullif(wind_ms, 0) as tip_speed_ratio,
    power_kw / nullif(rotor_rpm * 2 * pi() / 60, 0) as shaft_torque_knm,
    generator_rpm / nullif(rotor_rpm * gear_ratio, 0) - 1 as speed_mismatch,
    abs(((wind_dir_deg - nacelle_dir_deg + 540) % 360) - 180) as yaw_error_deg,
    oil_temp_c - ambient_c as oil_rise,
    bearing_temp_c - oil_temp_c as bearing_over_oil,
    oil_alarm_limit_f - oil_temp_c as oil_alarm_margin,
    (filter_in_bar - filter_out_bar) * 100 as filter_drop_kpa,
    oil_temp_c + filter_in_bar + vib_rms as lube_stress,
    vib_peak / nullif(vib_rms, 0) as crest_factor,
    run_minutes / 1440.0 as run_fraction,

    {% for d in [7, 30] %}
    avg(vib_rms) over (
        partition by turbine_id order by obs_date
        range between interval {{ d - 1 }} days preceding and current row
    ) as vib_mean_{{ d }}d,
    {% endfor %}

    sum(emergency_stops) over (
        partition by turbine_id order by obs_date
        range between interval 29 days preceding and current row
    ) as estops_30d,
    avg(bearing_temp_c) over (
        partition by turbine_id order by obs_date
        rows between 3 preceding and 3 following
    ) as bearing_temp_smooth,
    vib_rms - lag(vib_rms) over (partition by turbine_id order by obs_date) as vib_step,
    lead(debris_count, 7) over (partition by turbine_id order by obs_date) - debris_count as debris_change_7d,

    gearbox_fault_30d
from {{ ref('turbine_days') }}
