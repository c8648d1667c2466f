select
    application_id,
    company_id,
    decision_date,
    incorporated_on,
    nace_code,
    requested_amt   as loan_amount,
    term            as loan_term,
    quoted_rate,
    collateral_val  as collateral_value,
    has_guarantee,
    principal_cob   as principal_origin,
    default_18m
from {{ source('lending', 'applications') }}
