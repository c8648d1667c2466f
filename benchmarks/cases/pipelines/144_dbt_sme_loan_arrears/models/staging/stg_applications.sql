select
    application_id,
    business_id,
    decision_date,
    incorporation_date,
    industry_code,
    requested_amount,
    term_months,
    quoted_rate_bps / 10000 as quoted_rate,
    collateral_value,
    employee_count,
    owner_fico,
    owner_birth_country as principal_country,
    covenant_waivers,
    arrears_60_18m
from {{ source('origination', 'applications') }}
where decision_date is not null
