with joined as (

    select
        a.application_id,
        datediff(a.decision_date, b.balance_date) as days_back,
        b.balance,
        b.deposits,
        b.withdrawals,
        b.nsf_items
    from {{ ref('stg_applications') }} a
    join {{ ref('stg_bank_days') }} b on b.business_id = a.business_id

)

select
    application_id,
    {% for n in [30, 90] %}
    sum(case when days_back between 1 and {{ n }} then deposits end) as in_{{ n }},
    sum(case when days_back between 1 and {{ n }} then withdrawals end) as out_{{ n }},
    sum(case when days_back between 1 and {{ n }} then nsf_items end) as nsf_{{ n }},
    {% endfor %}
    avg(case when days_back between 1 and 90 then balance end) as bal_avg,
    min(case when days_back <= 90 then balance end) as bal_min,
    count(case when days_back between 1 and 90 and balance < 0 then 1 end) as od_days
from joined
group by application_id
