with claims as (

    select
        r.renewal_id,
        count(*)                           as n_claims,
        count_if(c.peril = 'WINDSCREEN')   as n_glass,
        max(c.notified_dt)                 as last_notified
    from {{ ref('stg_renewals') }} r
    join {{ source('pas', 'claims') }} c
      on  c.policy_no = r.policy_no
      and c.notified_dt <  r.quote_date
      and c.notified_dt >= dateadd(year, -{{ var('claims_lookback_years') }}, r.quote_date)
    group by 1

)

select
    r.renewal_id,

    datediff(day, r.licence_date, r.quote_date) / 365.25          as years_licensed,
    datediff(month, r.first_inception_date, r.quote_date)         as tenure_months,
    least(r.ncd_years, 9)                                         as ncd_capped,
    iff(r.penalty_points >= 6, 1, 0)                              as high_points,
    r.n_drivers - 1                                               as additional_drivers,
    case
        when r.ph_code = 'M' and r.power > 110 then 2
        when r.power > 110 then 1
        else 0
    end                                                           as performance_segment,

    datediff(day, r.registered_date, r.quote_date) / 365.25       as vehicle_age,
    r.power / nullif(r.mass / 1000, 0)                            as kw_per_tonne,
    1 - r.vehicle_value / nullif(r.list_price, 0)                 as depreciation,
    r.voluntary_excess + r.compulsory_excess                      as total_excess,
    iff(r.overnight_location = 'GARAGE', 1, 0)                    as garaged,
    iff(r.use_class = 'BUSINESS', 1, 0)                           as business_use,

    t.distance / nullif(t.drive_time / 3600, 0)                   as avg_speed,
    t.night_time / nullif(t.drive_time, 0)                        as night_share,
    t.speeding_distance / nullif(t.distance, 0)                   as speeding_share,
    100 * t.brakes / nullif(t.distance, 0)                        as brakes_per_100km,
    t.trips / nullif(t.active_days, 0)                            as trips_per_active_day,
    t.distance - r.declared_distance                              as distance_over_declared,

    coalesce(c.n_claims, 0)                                       as prior_claims,
    coalesce(c.n_glass, 0)                                        as prior_glass_claims,
    datediff(day, c.last_notified, r.quote_date)                  as days_since_claim,
    r.term_incurred / nullif(r.vehicle_value, 0)                  as burn_to_value,

    r.at_fault_claim

from {{ ref('stg_renewals') }} r
left join {{ ref('stg_trip_summary') }} t on t.renewal_id = r.renewal_id
left join claims c on c.renewal_id = r.renewal_id
