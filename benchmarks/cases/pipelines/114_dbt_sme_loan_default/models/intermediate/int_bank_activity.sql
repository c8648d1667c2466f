select
    a.application_id,
    avg(b.eod_balance)           as balance_mean,
    min(b.eod_balance)           as balance_min,
    count_if(b.eod_balance < 0)  as overdrawn_days,
    count(*)                     as observed_days,
    sum(b.credits)               as inflow,
    sum(b.debits)                as outflow,
    stddev(b.credits)            as inflow_sd,
    avg(b.credits)               as inflow_mean
from {{ ref('stg_applications') }} a
join {{ source('lending', 'bank_daily') }} b
    on b.company_id = a.company_id
    and b.balance_date >= dateadd(day, -{{ var('bank_lookback_days') }}, a.decision_date)
    and b.balance_date < a.decision_date
group by 1
