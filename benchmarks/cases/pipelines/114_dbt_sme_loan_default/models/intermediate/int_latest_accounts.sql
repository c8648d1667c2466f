select
    a.application_id,
    f.period_end,
    f.turnover,
    f.turnover_prior,
    f.ebitda,
    f.interest_expense,
    f.current_assets,
    f.current_liabilities,
    f.inventory,
    f.receivables,
    f.cash,
    f.total_debt,
    f.total_assets,
    f.equity,
    f.headcount
from {{ ref('stg_applications') }} a
join {{ source('lending', 'filed_accounts') }} f
    on f.company_id = a.company_id
    and f.filed_on < a.decision_date
qualify row_number() over (partition by a.application_id order by f.period_end desc, f.filed_on desc) = 1
