-- latest accounts on file for each application
select
    a.application_id,
    f.period_end,
    f.turnover,
    f.turnover_prior_year,
    f.cost_of_sales,
    f.ebitda,
    f.interest_paid,
    f.current_assets,
    f.current_liabilities,
    f.inventory,
    f.trade_debtors,
    f.total_debt,
    f.total_assets
from {{ ref('stg_applications') }} as a
inner join {{ source('lending', 'filed_accounts') }} as f
    on f.company_id = a.company_id
    and f.received_on < a.decision_date
qualify row_number() over (
    partition by a.application_id order by f.period_end desc, f.received_on desc
) = 1
