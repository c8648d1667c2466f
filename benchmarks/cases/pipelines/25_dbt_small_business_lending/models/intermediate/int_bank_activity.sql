select
    a.application_id,
    {% for days in [30, 90] %}
    sum(case when t.amount > 0 and t.posted_on >= a.applied_on - {{ days }} then t.amount else 0 end) / 100.0 as inflow_{{ days }},
    sum(case when t.amount < 0 and t.posted_on >= a.applied_on - {{ days }} then -t.amount else 0 end) / 100.0 as outflow_{{ days }},
    {% endfor %}
    sum(case when t.is_nsf then 1 else 0 end) as nsf_items,
    min(t.running_balance) / 100.0 as low_balance
from {{ ref('stg_applications') }} as a
inner join {{ source('lending', 'bank_transactions') }} as t
    on t.business_id = a.business_id
    and t.posted_on < a.applied_on
    and t.posted_on >= a.applied_on - 180
group by 1
