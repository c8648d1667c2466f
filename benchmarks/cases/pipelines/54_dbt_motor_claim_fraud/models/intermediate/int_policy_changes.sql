select
    c.claim_id,
    count_if(e.change_type = 'COVER_UP' and e.changed_ts >= dateadd(day, -60, c.loss_at)) as upgrades,
    count(e.policy_id) as changes
from {{ ref('stg_claims') }} as c
left join {{ source('claims_core', 'endorsement') }} as e
    on e.policy_id = c.policy_id
    and e.changed_ts <= c.loss_at
group by c.claim_id
