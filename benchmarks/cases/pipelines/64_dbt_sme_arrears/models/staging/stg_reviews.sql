select
    review_id,
    business_id,
    review_date,
    incorporated_on,
    nace_code as sector,
    principal_gender as principal_segment,
    outstanding_principal as exposure,
    original_principal,
    monthly_instalment,
    collateral_value,
    maturity_date,
    margin_bps / 10000.0 as margin,
    base_rate / 100.0 as reference_rate,
    arrears_6m
from {{ source('lending', 'loan_reviews') }}
