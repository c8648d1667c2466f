select
    r.review_id,
    count(*) as days_observed,
    sum(b.credits) as inflow,
    sum(b.debits) as outflow,
    avg(b.closing_balance) as mean_balance,
    min(b.closing_balance) as low_balance,
    sum(case when b.closing_balance < 0 then 1 else 0 end) as overdrawn_days,
    sum(b.returned_items) as returned
from {{ ref('stg_reviews') }} as r
inner join {{ source('lending', 'bank_daily') }} as b
    on r.business_id = b.business_id
    and b.balance_date < r.review_date
    and b.balance_date >= dateadd('day', -{{ var('bank_lookback_days') }}, r.review_date)
group by r.review_id
