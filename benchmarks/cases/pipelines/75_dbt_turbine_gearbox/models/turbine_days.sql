{{ config(materialized='view') }}

select
    s.*,
    t.rated_power_mw,
    t.rotor_diameter_m,
    t.gear_ratio,
    t.commissioned_on,
    t.oil_alarm_limit_f,
    pi() * power(t.rotor_diameter_m / 2, 2) as swept_area,
    s.pressure_hpa * 100 / (287.05 * (s.ambient_c + 273.15)) as rho
from {{ source('fleet', 'scada_daily') }} as s
inner join {{ source('fleet', 'turbines') }} as t using (turbine_id)
