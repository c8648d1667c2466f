select
    a.application_id,
    avg(d.eod_balance)            as avg_balance,
    min(d.eod_balance)            as min_balance,
    avg(d.credits)                as avg_daily_credits,
    avg(d.debits)                 as avg_daily_debits,
    stddev(d.credits)             as sd_daily_credits,
    count_if(d.eod_balance < 0)   as overdrawn_days,
    sum(d.nsf_items)              as nsf_total,
    count(*)                      as days_observed
from {{ ref('stg_applications') }} as a
inner join {{ source('open_banking', 'daily_balances') }} as d
    on  d.business_id = a.business_id
    and d.balance_date >= dateadd(day, -{{ var('bank_lookback_days') }}, a.decision_date)
    and d.balance_date < a.decision_date
group by 1
