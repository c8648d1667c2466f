select
    c.claim_id,
    count(h.claim_id) as earlier_claims,
    max(h.reported_at) as last_reported_at,
    sum(iff(h.closed_at < c.reported_at, h.settled_amount, 0)) as earlier_settled
from {{ ref('stg_claims') }} as c
left join {{ ref('stg_claims') }} as h
    on h.customer_id = c.customer_id
    and h.reported_at < c.reported_at
    and h.reported_at >= dateadd(year, -{{ var('history_years') }}, c.reported_at)
group by c.claim_id
