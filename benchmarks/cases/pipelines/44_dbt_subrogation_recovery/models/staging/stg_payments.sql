select
    payment_id,
    claim_id,
    issued_date,
    upper(cost_type) as cost_type,
    amount_cents / 100.0 as amount
from {{ source('claims', 'payment') }}
