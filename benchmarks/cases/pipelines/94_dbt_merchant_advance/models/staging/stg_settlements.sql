select
    merchant_id,
    settled_on,
    gross_sales / 100.0 as sales,
    online_sales / 100.0 as online_sales_amt,
    refund_total as refunds,
    chargeback_total / 100.0 as chargebacks,
    txn_count,
    declined_count
from {{ source('payments', 'daily_settlements') }}
