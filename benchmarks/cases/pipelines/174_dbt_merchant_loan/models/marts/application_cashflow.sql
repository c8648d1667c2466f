select
    a.application_id,
    sum(b.inflow) as inflow_total,
    sum(b.outflow) as outflow_total,
    avg(b.outflow) as outflow_daily,
    avg(b.balance) as balance_mean,
    min(b.balance) as balance_low,
    stddev(b.inflow) / nullif(avg(b.inflow), 0) as inflow_cv,
    count_if(b.balance < 0) as days_negative,
    sum(b.returned_items) as returns_total
from {{ ref('stg_applications') }} as a
inner join {{ ref('stg_bank_days') }} as b
    on a.business_id = b.business_id
    and b.ledger_date >= dateadd(day, -{{ var('bank_lookback_days') }}, a.decision_date)
    and b.ledger_date < a.decision_date
group by 1
