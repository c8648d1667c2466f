select
    other_carrier_id,
    avg(recovered_ind) as cooperation
from {{ ref('stg_claims') }}
where other_carrier_id is not null
group by 1
