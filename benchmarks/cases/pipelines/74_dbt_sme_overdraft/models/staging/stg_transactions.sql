select
    txn_id,
    business_id,
    posted_date,
    amount_pence / 100.0 as amount,
    txn_category
from {{ source('lending', 'account_transactions') }}
