select
    a.application_id,
    sum(b.credits) as credits_180d,
    sum(b.debits) as debits_180d,
    avg(b.eod_balance) as mean_balance,
    avg(iff(b.eod_balance < 0, 1, 0)) as overdrawn_share,
    sum(b.unpaid_items) as unpaid_items_180d
from {{ ref('stg_applications') }} as a
inner join {{ source('lending', 'bank_days') }} as b
    on b.company_id = a.company_id
    and b.balance_date >= dateadd(day, -180, a.decision_date)
    and b.balance_date < a.decision_date
group by 1
