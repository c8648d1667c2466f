select
    application_id,
    revenue_k * 1000             as revenue,
    prior_revenue_k * 1000       as prior_revenue,
    ebitda_k * 1000              as ebitda,
    current_assets_k * 1000      as current_assets,
    current_liabilities_k * 1000 as current_liabilities,
    inventory_k * 1000           as inventory,
    receivables_k * 1000         as receivables,
    total_debt_k                 as total_debt,
    existing_debt_service
from {{ source('origination', 'financial_spreads') }}
