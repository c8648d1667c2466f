{% set windows = [30, 90, 180] %}

select
    a.advance_id,
    {% for w in windows %}
    sum(case when s.business_date >= date_sub(a.offer_date, {{ w }}) then s.sales else 0 end) as sales_{{ w }}d,
    {% endfor %}
    sum(s.refunds) as refund_total,
    sum(s.chargebacks) as chargeback_total,
    sum(s.online_sales) as online_total,
    sum(s.txn_count) as txn_total,
    sum(s.declined_count) as declined_total,
    count_if(s.sales > 0) as trading_days,
    stddev_samp(s.sales) as sales_sd,
    avg(s.sales) as sales_mean,
    max(case when s.sales > 0 then s.business_date end) as last_sale_date
from {{ source('lending', 'advances') }} as a
inner join {{ ref('stg_settlements') }} as s
    on a.merchant_id = s.merchant_id
    and s.business_date >= date_sub(a.offer_date, 180)
    and s.business_date < a.offer_date
group by a.advance_id
