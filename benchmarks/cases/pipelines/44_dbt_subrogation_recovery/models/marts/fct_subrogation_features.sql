with claims as (select * from {{ ref('stg_claims') }}),

payments as (select * from {{ ref('int_paid_at_triage') }}),

carriers as (select * from {{ ref('int_carrier_profile') }}),

contacts as (select * from {{ ref('int_contacts') }}),

rules as (select * from {{ source('claims', 'state_rule') }}),

final as (

    select
        claims.claim_id,

        -- liability
        1 - claims.insured_fault as adverse_fault_share,
        iff(claims.insured_fault * 100 >= rules.fault_bar_pct, 1, 0) as barred_by_fault,
        iff(claims.collision_type = 'REAR_ENDED', 1, 0) as was_rear_ended,
        iff(claims.vehicle_cnt > 2, 1, 0) as is_multi_vehicle,
        (claims.impact_point_cd + claims.other_impact_point_cd) / 2 as impact_geometry,
        claims.police_report_ind + claims.other_cited_ind + claims.dashcam_ind as evidence_items,
        least(claims.witness_cnt, 3) as witnesses_capped,

        -- timing
        datediff(day, claims.loss_date, claims.report_date) as report_lag_days,
        datediff(day, claims.triage_date, dateadd(year, rules.limitation_period, claims.loss_date)) as days_to_time_bar,
        datediff(day, claims.loss_date, claims.triage_date) / rules.limitation_period as limitation_elapsed_share,
        datediff(day, claims.report_date, payments.first_paid_date) as days_to_first_payment,

        -- quantum
        coalesce(payments.paid, 0) as paid_to_date,
        (coalesce(payments.paid, 0) + claims.deductible) * (1 - claims.insured_fault) as demand_estimate,
        payments.rental_paid / nullif(payments.paid, 0) as rental_share,
        coalesce(payments.tow_paid, 0) as tow_and_storage_paid,
        claims.repair_estimate / nullif(claims.vehicle_acv, 0) as damage_ratio,
        greatest(year(claims.loss_date) - claims.model_year, 0) as vehicle_age_years,
        claims.odometer / greatest(year(claims.loss_date) - claims.model_year, 1) as miles_per_year,

        -- collectability
        iff(claims.other_carrier_id is null, 1, 0) as no_known_carrier,
        greatest(claims.repair_estimate - claims.adverse_limit, 0) as excess_over_limit,
        iff(claims.other_carrier_id is null and claims.adverse_origin <> 'US', 1, 0) as hard_to_trace,
        carriers.cooperation as carrier_cooperation,
        coalesce(contacts.attempts, 0) as contact_attempts,
        contacts.reached / nullif(contacts.attempts, 0) as contact_success_rate,

        claims.recovered_ind

    from claims
    left join payments on claims.claim_id = payments.claim_id
    left join contacts on claims.claim_id = contacts.claim_id
    left join carriers on claims.other_carrier_id = carriers.other_carrier_id
    left join rules on claims.loss_state = rules.state_cd

)

select * from final
