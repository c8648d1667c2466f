select
    s.turbine_id,
    s.scada_date,

    -- duty
    datediff(s.scada_date, t.commissioned_on) / 365.25 as years_in_service,
    {{ ratio('s.energy', 't.rated_power * 1000 * 24') }} as capacity_factor,
    {{ ratio('s.wind_std', 's.wind_mean') }} as wind_variability,
    {{ ratio('s.rotor_speed * 2 * pi() / 60 * t.rotor_diameter / 2', 's.wind_mean') }} as tip_speed_ratio,
    {{ ratio('s.air_pressure * 100', '287.05 * s.ambient_temp') }} as air_density,
    {{ ratio('s.gen_speed', 's.rotor_speed * t.gear_ratio') }} as speed_ratio_check,
    (s.wind_dir + s.nacelle_dir) / 2 as mean_heading,
    abs(pmod(s.wind_dir - s.nacelle_dir + 180, 360) - 180) as yaw_error,

    -- lubrication and temperature
    s.gbx_oil_temp - s.ambient_temp as oil_over_ambient,
    s.hss_bearing_temp - s.gbx_oil_temp as bearing_over_oil,
    s.oil_t_7 - s.oil_t_90 as oil_temp_drift,
    s.filter_inlet_pressure - s.filter_outlet_pressure as filter_pressure_drop,
    ln(1 + s.debris_14) as log_debris_14d,

    -- vibration and trips
    {{ ratio('s.vib_peak', 's.vib_rms') }} as crest_factor,
    s.vib_15 as vibration_smoothed,
    s.vib_hi_30 as vibration_max_30d,
    {{ ratio('100 * s.trips_30', 's.run_30') }} as trips_per_100h,

    -- service history
    datediff(s.scada_date, m.oil_changed_on) as days_since_oil_change,
    datediff(s.scada_date, m.inspected_on) as days_since_borescope,
    m.repairs as repairs_last_year,

    s.gearbox_fail_60d
from {{ ref('int_scada_rolling') }} as s
inner join {{ source('ops', 'turbines') }} as t
    on t.turbine_id = s.turbine_id
left join {{ ref('int_service_asof') }} as m
    on m.turbine_id = s.turbine_id and m.scada_date = s.scada_date
