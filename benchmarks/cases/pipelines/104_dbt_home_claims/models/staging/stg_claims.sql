select
    claim_id,
    policy_id,
    reported_on::date   as reported_on,
    settled_on::date    as settled_on,
    lower(peril)        as peril,
    settled_amt         as settled_amount
from {{ source('pas', 'claims') }}
