with windowed as (
    select
        a.application_id,
        avg(d.closing_balance) as avg_balance,
        sum(d.credits) as total_credits,
        sum(d.debits) as total_debits,
        count_if(d.closing_balance < 0) as overdrawn_days,
        count(*) as observed_days
    from {{ ref('stg_applications') }} a
    join {{ source('banking', 'daily_balances') }} d
        on d.business_id = a.business_id
        and d.balance_date < a.decision_date
        and d.balance_date >= dateadd(day, -{{ var('bank_lookback_days') }}, a.decision_date)
    group by 1
),

latest as (
    select business_id, max_by(closing_balance, balance_date) as last_balance
    from {{ source('banking', 'daily_balances') }}
    group by 1
)

select
    a.application_id,
    w.avg_balance,
    w.total_credits,
    w.total_debits,
    w.overdrawn_days,
    w.observed_days,
    l.last_balance
from {{ ref('stg_applications') }} a
left join windowed w on w.application_id = a.application_id
left join latest l on l.business_id = a.business_id
