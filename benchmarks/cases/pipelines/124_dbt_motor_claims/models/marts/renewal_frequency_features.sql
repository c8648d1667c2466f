{{ config(cluster_by=['term_start']) }}

with terms as (
    select * from {{ ref('stg_terms') }}
),

tel as (
    select * from {{ ref('stg_telematics') }}
),

history as (
    select
        t.term_id,
        {% for peril in ['glass', 'theft', 'collision'] %}
        sum(iff(c.peril = '{{ peril }}', 1, 0)) as n_{{ peril }},
        {% endfor %}
        max(c.notified_on) as last_notified
    from terms t
    join {{ source('pas', 'claims') }} c
      on c.policy_id = t.policy_id
     and c.notified_on < t.term_start
     and c.notified_on >= dateadd(year, -{{ var('claims_lookback_years') }}, t.term_start)
    group by 1
)

select
    t.term_id,
    t.term_start,

    datediff(day, t.first_inception, t.term_start) / 365.25      as tenure_years,
    iff(datediff(day, t.licence_issued, t.term_start) < 730, 1, 0) as novice_licence,
    least(t.penalty_points, 12)                                  as points_capped,
    iff(t.named_drivers > 0, 1, 0)                               as shared_vehicle,
    case when t.driver_title in ('Mrs', 'Ms', 'Miss') then 1
         when t.driver_title = 'Mr' then 2
         else 0 end                                              as proposer_segment,
    least(t.ncd_years, 9)                                        as ncd_band,
    t.ncd_closing - t.ncd_years                                  as ncd_movement,
    iff(t.use_class = 'business', 1, 0)                          as business_use,
    iff(t.overnight_parking = 'street', 1, 0)                    as street_parked,
    t.compulsory_excess + t.voluntary_excess                     as total_excess,

    ln(nullif(t.vehicle_value, 0))                               as log_vehicle_value,
    datediff(month, t.first_registered, t.term_start) / 12       as vehicle_age_years,
    t.engine_kw / nullif(t.kerb_weight / 1000, 0)                as kw_per_tonne,
    t.odometer_km
        / nullif(datediff(day, t.first_registered, t.term_start) / 365.25, 0) as lifetime_km_per_year,

    tel.dist / nullif(t.declared_km, 0)                          as driven_to_declared,
    tel.night_dist / nullif(tel.dist, 0)                         as night_share,
    100 * tel.brakes / nullif(tel.dist * 1.609344, 0)            as harsh_brakes_per_100km,
    tel.speeding_secs / nullif(tel.secs, 0)                      as speeding_share,
    tel.trips / nullif(tel.days_driven, 0)                       as trips_per_driving_day,
    tel.secs / 60 / nullif(tel.trips, 0)                         as avg_trip_minutes,
    tel.speeding_secs + tel.brakes                               as aggressive_driving_total,

    coalesce(h.n_glass, 0)                                       as prior_glass_claims,
    coalesce(h.n_theft, 0)                                       as prior_theft_claims,
    coalesce(h.n_collision, 0)                                   as prior_collision_claims,
    datediff(month, h.last_notified, t.term_start)               as months_since_claim,

    t.had_fault_claim
from terms t
left join tel on tel.term_id = t.term_id
left join history h on h.term_id = t.term_id
