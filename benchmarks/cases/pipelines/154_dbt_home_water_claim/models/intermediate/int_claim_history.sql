select
    t.term_id,
    count_if(c.reported_on < t.term_start)                              as n_all,
    count_if(c.reported_on < t.term_start and c.peril = 'EOW')          as n_water,
    max(iff(c.reported_on < t.term_start, c.loss_date, null))           as last_loss,
    sum(iff(c.settled_on < t.term_start, c.paid_amount, 0))             as paid_all,
    max(iff(c.peril = 'EOW', c.paid_amount, 0))                         as top_water
from {{ ref('stg_policy_terms') }} t
join {{ source('claims', 'claims') }} c
  on c.property_id = t.property_id
 and c.loss_date >= dateadd(year, -{{ var('claims_lookback_years') }}, t.term_start)
group by 1
