select
    r.term_id,
    count(*)                        as n_claims,
    count_if(c.fault_at_fnol)       as n_fault,
    sum(c.initial_reserve)          as reserved,
    max(c.notified_date)            as last_notified
from {{ ref('stg_renewals') }} as r
inner join {{ source('claims', 'notifications') }} as c
    on  c.policy_id = r.policy_id
    and c.notified_date <  r.quote_date
    and c.notified_date >= dateadd(year, -{{ var('claims_lookback_years') }}, r.quote_date)
group by r.term_id
