select
    application_id,
    business_id,
    cast(decision_at as date) as decision_date,
    incorporated_on,
    industry_code,
    equipment_cost_cents / 100.0 as equipment_cost,
    deposit_cents / 100.0 as deposit,
    rental_cents / 100.0 as rental,
    documentation_fee_cents as documentation_fee,
    term_months,
    useful_life_years,
    has_guarantee,
    principal_birth_country as principal_origin,
    principal_credit_score,
    defaulted_18m
from {{ source('origination', 'applications') }}
where status = 'funded'
