select
    c.claim_id,
    count(*) as attempts,
    count_if(k.reached_ind = 1) as reached
from {{ ref('stg_claims') }} as c
inner join {{ source('claims', 'adverse_contact') }} as k
    on c.claim_id = k.claim_id
    and k.contact_date < c.triage_date
group by 1
