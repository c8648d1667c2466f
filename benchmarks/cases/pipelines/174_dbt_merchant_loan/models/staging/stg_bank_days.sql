select
    business_id,
    ledger_date,
    credits_cents / 100 as inflow,
    debits_cents / 100 as outflow,
    balance_cents / 100 as balance,
    returned_items
from {{ source('lending', 'bank_daily') }}
