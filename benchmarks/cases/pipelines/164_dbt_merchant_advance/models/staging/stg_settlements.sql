select
    merchant_id,
    settled_on,
    {{ to_pounds('gross_amount') }} as sales,
    {{ to_pounds('refund_amount') }} as refunds,
    chargeback_amount as chargebacks,
    txn_count
from {{ source('acquiring', 'daily_settlements') }}
