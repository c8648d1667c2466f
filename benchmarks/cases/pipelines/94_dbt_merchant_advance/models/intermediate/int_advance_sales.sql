with windowed as (

    select
        a.advance_id,
        datediff('day', s.settled_on, a.underwritten_on) as days_back,
        s.sales,
        s.online_sales_amt,
        s.refunds,
        s.chargebacks,
        s.txn_count,
        s.declined_count
    from {{ ref('stg_advances') }} as a
    inner join {{ ref('stg_settlements') }} as s
        on s.merchant_id = a.merchant_id
        and s.settled_on < a.underwritten_on
        and s.settled_on >= dateadd('day', -{{ var('lookback_days') }}, a.underwritten_on)

)

select
    advance_id,
    sum(sales) as sales_total,
    sum(sales) / {{ var('lookback_days') }} as sales_per_day,
    {% for n in [30, 90] %}
    sum(iff(days_back <= {{ n }}, sales, 0)) as sales_{{ n }}d,
    {% endfor %}
    stddev(sales) / nullif(avg(sales), 0) as sales_cv,
    sum(online_sales_amt) as online_total,
    sum(refunds) as refunds_total,
    sum(chargebacks) as chargebacks_total,
    sum(txn_count) as txns,
    sum(declined_count) as declines,
    count_if(sales > 0) as trading_days,
    min(iff(sales > 0, days_back, null)) as last_sale_days_back
from windowed
group by 1
