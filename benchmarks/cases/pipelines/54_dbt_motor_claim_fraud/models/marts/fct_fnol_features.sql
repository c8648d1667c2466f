with claims as (select * from {{ ref('stg_claims') }}),

policies as (select * from {{ ref('stg_policies') }}),

final as (

    select
        c.claim_id,

        datediff(hour, c.loss_at, c.reported_at) / 24 as report_lag_days,
        iff(hour(c.loss_at) >= 23 or hour(c.loss_at) < 5, 1, 0) as is_night_loss,
        iff(datediff(day, p.incepted_on, c.loss_at) <= {{ var('new_policy_days') }}, 1, 0) as is_early_in_term,
        datediff(day, c.loss_at, p.expires_on) as days_to_expiry,
        datediff(day, c.reported_at, coalesce(c.closed_at, current_timestamp())) as claim_age_days,

        div0(c.estimate, p.vehicle_value) as estimate_to_value,
        div0(c.estimate, p.annual_premium) as estimate_to_premium,
        greatest(c.estimate - p.excess, 0) as estimate_net_of_excess,
        iff(c.estimate > 0 and mod(c.estimate, 500) = 0, 1, 0) as is_round_estimate,

        iff(c.cause_code in (30, 40), 1, 0) as is_theft_or_fire,
        iff(not c.has_police_ref and c.witnesses = 0, 1, 0) as is_uncorroborated,
        div0(c.injured, c.occupants) as injured_share,

        datediff(month, p.first_registered_on, c.loss_at) / 12 as vehicle_age_years,
        c.odometer_at_loss - p.odometer_at_inception as distance_on_cover,
        (c.odometer_at_loss - p.odometer_at_inception) * 365
            / nullif(datediff(day, p.incepted_on, c.loss_at), 0)
            / nullif(p.declared_annual_distance, 0) as usage_vs_declared,
        least(p.ncd_years, 9) as ncd_capped,
        iff(p.cover_type = 'COMP', 1, 0) as is_comprehensive,
        iff(p.holder_cob <> 'IE' or p.licence_country <> 'IE', 1, 0) as needs_extra_checks,

        h.earlier_claims as prior_claims,
        datediff(day, h.last_reported_at, c.reported_at) as days_since_prior_claim,
        h.earlier_settled as prior_settled_amount,
        ch.upgrades as cover_upgrades_60d,
        ch.changes as policy_changes,
        r.score as repairer_score,

        c.fraud_confirmed

    from claims as c
    inner join policies as p on p.policy_id = c.policy_id
    left join {{ ref('int_customer_history') }} as h on h.claim_id = c.claim_id
    left join {{ ref('int_policy_changes') }} as ch on ch.claim_id = c.claim_id
    left join {{ ref('int_repairers') }} as r on r.repairer_id = c.repairer_id

)

select * from final
