-- One row per advance, scored on underwritten_on. Label: charged_off.
select
    a.advance_id,

    ln(1 + s.sales_total) as log_card_sales,
    s.sales_30d / nullif(s.sales_90d / 3, 0) as sales_momentum,
    s.sales_cv as sales_volatility,
    s.sales_total / nullif(s.txns, 0) as avg_ticket,
    s.online_total / nullif(s.sales_total, 0) as online_share,
    s.refunds_total / nullif(s.sales_total, 0) as refund_rate,
    s.chargebacks_total / nullif(s.sales_total, 0) as chargeback_rate,
    s.declines / nullif(s.txns + s.declines, 0) as decline_rate,
    s.trading_days / {{ var('lookback_days') }} as trading_day_share,
    s.last_sale_days_back as days_since_last_sale,

    a.advance_amount / nullif(s.sales_90d / 3, 0) as advance_to_monthly_sales,
    a.advance_amount * a.factor_rate / nullif(s.sales_per_day * a.holdback_rate, 0) as expected_payback_days,
    s.sales_per_day * 365 / nullif(a.stated_annual_revenue, 0) as card_share_of_revenue,
    a.monthly_rent / nullif(a.stated_annual_revenue, 0) as rent_share_of_revenue,
    (a.other_debt_balance + a.advance_amount) / nullif(a.stated_annual_revenue, 0) as pro_forma_leverage,
    a.bank_balance / nullif(a.monthly_rent, 0) as months_rent_in_bank,
    least(a.nsf_count, 10) as nsf_capped,

    datediff('month', a.business_started_on, a.underwritten_on) as months_in_business,
    a.stated_annual_revenue / nullif(a.employee_count, 0) as revenue_per_employee,
    iff(a.location_count > 1, 1, 0) as is_multi_site,
    iff(a.owner_fico < 620, 1, 0) as is_subprime_guarantor,
    case
        when a.owner_stake_pct < 50 then 2
        when a.owner_country <> 'US' then 1
        else 0
    end as guarantor_tier,
    iff(a.queue in ('WATCH', 'WORKOUT'), 1, 0) as is_high_touch,

    a.charged_off
from {{ ref('stg_advances') }} as a
left join {{ ref('int_advance_sales') }} as s
    on s.advance_id = a.advance_id
