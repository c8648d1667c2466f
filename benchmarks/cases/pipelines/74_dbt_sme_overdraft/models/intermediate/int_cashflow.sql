select
    r.review_id,
    sum(iff(t.amount > 0, t.amount, 0))                as inflow,
    sum(iff(t.amount < 0, -t.amount, 0))               as outflow,
    sum(iff(t.txn_category = 'PAYROLL', -t.amount, 0)) as payroll,
    count_if(t.txn_category = 'UNPAID_FEE')            as unpaid_items,
    max(iff(t.amount > 0, t.posted_date, null))        as last_credit_date
from {{ ref('stg_reviews') }} r
join {{ ref('stg_transactions') }} t
    on  t.business_id = r.business_id
    and t.posted_date >= dateadd(day, -{{ var('lookback_days') }}, r.review_date)
    and t.posted_date < r.review_date
group by 1
