select
    repairer_id,
    (sum(fraud_confirmed) + 1) / (count(*) + 25) as score
from {{ ref('stg_claims') }}
where repairer_id is not null
group by repairer_id
