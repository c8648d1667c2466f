select
    postcode_district,
    (sum(eow_claim) + 2) / (count(*) + 100) as relativity
from {{ ref('stg_policy_terms') }}
group by 1
