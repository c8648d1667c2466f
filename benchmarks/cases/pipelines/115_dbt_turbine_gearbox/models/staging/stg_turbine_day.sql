select
    s.turbine_id,
    s.obs_day,
    s.wind_speed,
    s.wind_speed_sd,
    s.wind_dir,
    s.nacelle_dir,
    s.power_avg,
    s.energy,
    s.rotor_speed,
    s.run_time,
    s.oil_temp,
    s.hss_brg_temp,
    s.nacelle_temp,
    s.vib_rms,
    s.vib_peak,
    s.filter_p_in,
    s.filter_p_out,
    s.trips,
    s.status_code,
    s.gbx_fail_60d,
    m.met_temp  as ambient_temp,
    m.met_press as ambient_pressure,
    t.rated_power,
    t.rotor_diameter,
    t.commissioned_on
from {{ source('ops', 'scada_daily') }} as s
inner join {{ source('ops', 'turbines') }} as t on t.turbine_id = s.turbine_id
left join {{ source('ops', 'met_daily') }} as m on m.site_id = t.site_id and m.obs_day = s.obs_day
