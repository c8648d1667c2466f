with earlier as (

    select
        a.advance_id,
        count(*) as n_advances,
        count_if(b.repaid_date < a.offer_date) as n_repaid
    from {{ source('lending', 'advances') }} as a
    inner join {{ source('lending', 'advances') }} as b
        on a.merchant_id = b.merchant_id
        and b.offer_date < a.offer_date
    group by a.advance_id

)

select
    a.advance_id,

    t.sales_30d,
    t.sales_90d,
    t.sales_180d,
    try_divide(t.sales_30d, t.sales_180d / 6) as sales_momentum,
    try_divide(t.sales_sd, t.sales_mean) as sales_cv,
    try_divide(t.sales_180d, t.txn_total) as average_ticket,
    try_divide(t.refund_total, t.sales_180d) as refund_rate,
    try_divide(t.chargeback_total, t.sales_180d) as chargeback_rate,
    try_divide(t.declined_total, t.declined_total + t.txn_total) as decline_rate,
    try_divide(t.online_total, t.sales_180d) as online_share,
    t.trading_days / 180 as trading_day_share,
    datediff(a.offer_date, t.last_sale_date) as days_since_sale,

    a.principal * a.factor_rate as payback_amount,
    try_divide(a.principal, t.sales_90d / 3) as months_of_sales_advanced,
    try_divide(a.principal * a.factor_rate, a.holdback_pct / 100 * t.sales_90d / 90) as expected_days_to_repay,
    try_divide(a.bank_balance, a.monthly_rent) as rent_cover_months,
    try_divide(a.remitted_to_date, a.principal * a.factor_rate) as remittance_ratio,

    months_between(a.offer_date, m.incorporated_on) as business_age_months,
    case when m.mcc in (5812, 5813, 5814) then 1 else 0 end as is_food_and_drink,
    m.mcc * ln(1 + t.sales_90d) as sector_scale,
    case when a.guarantor_score < 620 then 1 else 0 end as subprime_guarantor,
    case when m.owner_birth_country = 'US' then 0 else 1 end as extended_profile,

    coalesce(e.n_advances, 0) as prior_advances,
    coalesce(e.n_repaid, 0) as prior_advances_repaid,

    a.written_off
from {{ source('lending', 'advances') }} as a
inner join {{ source('acquiring', 'merchants') }} as m on a.merchant_id = m.merchant_id
left join {{ ref('merchant_trading') }} as t on a.advance_id = t.advance_id
left join earlier as e on a.advance_id = e.advance_id
