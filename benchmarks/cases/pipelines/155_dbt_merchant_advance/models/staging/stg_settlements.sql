select
    merchant_id,
    business_date,
    gross_sales / 100.0 as sales,
    refunds / 100.0 as refunds,
    chargeback_amount as chargebacks,
    online_sales / 100.0 as online_sales,
    txn_count,
    declined_count
from {{ source('acquiring', 'daily_settlements') }}
