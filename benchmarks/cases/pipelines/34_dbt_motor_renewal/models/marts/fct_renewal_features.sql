{{ config(cluster_by=['quote_date']) }}

with terms as (

    select * from {{ ref('stg_terms') }}

),

claims as (

    select * from {{ ref('int_term_claims') }}

),

driving as (

    select * from {{ ref('int_term_driving') }}

),

model_groups as (

    select vehicle_model_code, sum(had_fault_claim) / count(*) as relativity
    from terms
    group by 1

),

final as (

    select
        terms.term_id,
        terms.quote_date,

        -- policy
        datediff(month, terms.first_inception_date, terms.term_start_date) / 12.0 as tenure_years,
        least(terms.ncd_years, 9) as ncd_capped,
        iff(terms.penalty_points >= 6, 1, 0) as six_plus_points,
        iff(terms.named_drivers > 0, 1, 0) as has_named_drivers,
        terms.voluntary_excess + terms.compulsory_excess as total_excess,
        iff(terms.use_class = 'BUSINESS', 1, 0) as business_use,
        iff(terms.parking = 'STREET', 1, 0) as street_parked,
        ln(1 + terms.declared_mileage) as log_declared_mileage,
        terms.occupation_code * terms.declared_mileage / 1e6 as occupational_exposure,

        -- vehicle
        datediff(month, terms.vehicle_registered_date, terms.term_start_date) / 12.0 as vehicle_age_years,
        terms.engine_kw / nullif(terms.kerb_weight_kg / 1000.0, 0) as kw_per_tonne,
        terms.vehicle_value / nullif(terms.list_price, 0) as residual_value_ratio,
        iff(terms.engine_kw > 150 and terms.proposer_segment = 'M', 1, 0) as performance_profile,
        model_groups.relativity as vehicle_relativity,

        -- claims experience
        coalesce(claims.n_claims, 0) as claims_5y,
        coalesce(claims.n_glass, 0) as glass_claims_5y,
        coalesce(claims.settled_total, 0) as settled_cost_5y,
        coalesce(claims.top_reserve, 0) as largest_reserve,
        datediff(day, claims.last_loss_date, terms.quote_date) as days_since_last_loss,

        -- telematics
        driving.distance / nullif(driving.n_trips, 0) as km_per_trip,
        driving.n_days / {{ var('trip_lookback_days') }} as driving_day_share,
        driving.distance / nullif(driving.total_hours, 0) as mean_speed_kph,
        {% for kind in ['night', 'motorway'] -%}
        driving.{{ kind }}_distance / nullif(driving.distance, 0) as {{ kind }}_share,
        {% endfor -%}
        driving.total_speeding_hours / nullif(driving.total_hours, 0) as speeding_share,
        100 * driving.n_brakes / nullif(driving.distance, 0) as harsh_brakes_per_100km,
        driving.distance * 365 / {{ var('trip_lookback_days') }} - terms.declared_mileage as annual_usage_over_declared,

        terms.had_fault_claim

    from terms
    left join claims on claims.term_id = terms.term_id
    left join driving on driving.term_id = terms.term_id
    left join model_groups on model_groups.vehicle_model_code = terms.vehicle_model_code

)

select * from final
