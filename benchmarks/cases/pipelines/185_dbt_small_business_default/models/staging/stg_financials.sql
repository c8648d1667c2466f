select
    a.application_id,
    f.revenue,
    f.prior_revenue,
    f.cogs,
    f.ebitda,
    f.interest_expense,
    f.current_assets,
    f.current_liabilities,
    f.inventory,
    f.receivables,
    f.total_debt
from {{ ref('stg_applications') }} a
join {{ source('los', 'financial_spreads') }} f
  on f.business_id = a.business_id
 and f.received_date <= a.decision_date
qualify row_number() over (partition by a.application_id order by f.received_date desc) = 1
