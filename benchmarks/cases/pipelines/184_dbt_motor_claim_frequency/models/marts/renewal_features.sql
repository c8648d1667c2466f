{{ config(cluster_by=['quote_date']) }}

{% set window_days = var('telematics_window_days') %}

with renewals as (select * from {{ ref('stg_renewals') }}),
     history  as (select * from {{ ref('int_claim_history') }}),
     driving  as (select * from {{ ref('int_driving') }})

select
    r.term_id,
    r.quote_date,

    datediff(month, r.first_inception_date, r.quote_date) / 12          as tenure_years,
    datediff(month, r.licence_date, r.quote_date) / 12                  as licence_years,
    least(r.ncd_years, 9)                                               as ncd_capped,
    iff(r.penalty_points >= 6, 1, 0)                                    as high_points_flag,
    case when r.driver_title in ('MRS', 'MS', 'MISS') then 'B' else 'A' end as driver_segment,
    r.mid_term_changes / 12                                             as changes_per_month,

    datediff(month, r.first_registered, r.quote_date) / 12              as vehicle_age_years,
    r.engine_power / (r.kerb_weight / 1000)                             as kw_per_tonne,
    ln(1 + r.vehicle_value)                                             as log_vehicle_value,
    div0(r.voluntary_excess + r.compulsory_excess, r.vehicle_value)     as excess_to_value,
    iff(r.overnight_parking = 'STREET', 1, 0)                           as parks_on_street,

    coalesce(h.n_claims, 0)                                             as prior_claims,
    coalesce(h.n_fault, 0)                                              as prior_fault_claims,
    h.reserved / nullif(h.n_claims, 0)                                  as avg_prior_reserve,
    datediff(day, h.last_notified, r.quote_date)                        as days_since_claim,

    d.trips / ({{ window_days }} / 7)                                   as trips_per_week,
    d.dist * 365 / {{ window_days }}                                    as annualised_km,
    d.dist * 365 / {{ window_days }} - r.declared_annual                as undeclared_distance,
    d.dist / nullif(d.drive_time / 3600, 0)                             as mean_speed_kmh,
    100 * d.brakes / nullif(d.dist, 0)                                  as brakes_per_100km,
    d.speeding_time / nullif(d.drive_time, 0)                           as speeding_share,
    d.night_dist / nullif(d.dist, 0)                                    as night_share,
    (coalesce(h.n_claims, 0) + r.claim_in_term)
        / (least(datediff(month, r.first_inception_date, r.quote_date) / 12,
                 {{ var('claims_lookback_years') }}) + 1)               as experience_frequency,

    r.claim_in_term
from renewals as r
left join history as h on h.term_id = r.term_id
left join driving as d on d.term_id = r.term_id
