select
    account_id, placed_on, opened_on, charged_off_on,
    balance_cents / 100.0 as balance,
    principal_cents / 100.0 as principal,
    fees_cents as fees,
    credit_limit, annual_income, min_payment,
    apr / 100.0 as annual_rate,
    coalesce(prior_agencies, 0) as prior_agencies,
    marital_cd as hh_code,
    phone_verified, recovered_90d
from {{ source('collections', 'placements') }}
where balance_cents > 0
