select
    business_id,
    period_end,
    received_on,
    revenue,
    ebitda,
    interest_expense,
    current_assets,
    current_liabilities,
    inventory,
    receivables,
    total_debt,
    employees
from {{ source('origination', 'financial_statements') }}
