select
    business_id,
    period_end,
    filed_on,
    turnover * 1000 as revenue,
    ebitda * 1000 as earnings,
    current_assets * 1000 as short_term_assets,
    current_liabilities * 1000 as short_term_liabilities,
    total_debt * 1000 as debt,
    trade_receivables * 1000 as receivables,
    cash_at_bank as cash,
    headcount
from {{ source('lending', 'filed_accounts') }}
