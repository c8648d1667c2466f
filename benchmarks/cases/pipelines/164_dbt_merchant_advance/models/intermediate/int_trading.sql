select
    a.application_id,
    sum(s.sales) as sales,
    sum(s.refunds) as refunds,
    sum(s.chargebacks) as chargebacks,
    sum(s.txn_count) as txns,
    count_if(s.sales > 0) as trading_days,
    avg(s.sales) as mean_day,
    stddev(s.sales) as sd_day,
    max(s.sales) as best_day,
    sum(iff(s.settled_on >= dateadd(day, -30, a.decision_date), s.sales, 0)) as sales_recent,
    max(s.settled_on) as last_settlement
from {{ ref('stg_applications') }} a
join {{ ref('stg_settlements') }} s
    on s.merchant_id = a.merchant_id
    and s.settled_on >= dateadd(day, -{{ var('sales_window_days') }}, a.decision_date)
    and s.settled_on < a.decision_date
group by 1
