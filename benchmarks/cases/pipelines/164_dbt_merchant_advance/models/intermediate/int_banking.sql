select
    a.application_id,
    avg(b.eod_balance) as mean_balance,
    min(b.eod_balance) as low_balance,
    count_if(b.eod_balance < 0) as overdrawn_days,
    count(*) as observed_days,
    sum(b.debits) as outgoings,
    sum(b.returned_items) as returned_items
from {{ ref('stg_applications') }} a
join {{ source('open_banking', 'daily_balances') }} b
    on b.merchant_id = a.merchant_id
    and datediff(day, b.balance_date, a.decision_date) between 1 and 60
group by 1
