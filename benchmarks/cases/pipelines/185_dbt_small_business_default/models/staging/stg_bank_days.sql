select
    business_id,
    balance_date,
    {{ dollars('closing_balance_cents') }} as balance,
    {{ dollars('deposits_cents') }} as deposits,
    {{ dollars('withdrawals_cents') }} as withdrawals,
    nsf_items
from {{ source('bank_feed', 'daily_positions') }}
