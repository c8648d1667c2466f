select
    application_id,
    business_id,
    decision_date,
    incorporation_date,
    left(naics_code, 2) as sector,
    employee_count,
    requested_amount,
    term_months,
    base_rate,
    margin,
    collateral_value,
    guarantor_fico,
    owner_birth_country,
    owner_industry_years,
    default_18m
from {{ source('los', 'applications') }}
where funded
