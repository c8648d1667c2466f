select
    application_id,
    company_id,
    decision_date,
    incorporated_on,
    requested_amount,
    term_months,
    quoted_rate_bps / 10000.0 as quoted_rate,
    collateral_value,
    employee_count,
    owner_years_in_sector,
    owner_sex,
    defaulted_18m
from {{ source('lending', 'applications') }}
