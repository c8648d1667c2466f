select
    t.term_id,
    count_if(c.notified_date < t.quote_date) as n_claims,
    count_if(c.notified_date < t.quote_date and c.peril = 'GLASS') as n_glass,
    sum(iff(c.settled_date < t.quote_date, c.settled_amount, 0)) as settled_total,
    max(iff(c.notified_date < t.quote_date, c.loss_date, null)) as last_loss_date,
    max(c.initial_reserve) as top_reserve
from {{ ref('stg_terms') }} as t
inner join {{ source('policy_admin', 'claims') }} as c
    on c.policy_id = t.policy_id
    and c.loss_date >= dateadd(year, -{{ var('claim_lookback_years') }}, t.quote_date)
group by 1
