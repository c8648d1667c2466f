with joined as (

    select
        a.*,
        t.* exclude (application_id),
        b.* exclude (application_id),
        f.* exclude (application_id),
        t.sales / {{ var('sales_window_days') }} as daily_sales
    from {{ ref('stg_applications') }} a
    left join {{ ref('int_trading') }} t on t.application_id = a.application_id
    left join {{ ref('int_banking') }} b on b.application_id = a.application_id
    left join {{ ref('int_filings') }} f on f.application_id = a.application_id

)

select
    application_id,
    decision_date,

    datediff(month, incorporated_on, decision_date) as months_trading,
    iff(sector in ('restaurant', 'pub', 'hotel'), 1, 0) as is_hospitality,
    iff(ccj_count > 0, 1, 0) as has_ccj,
    iff(director_nationality = 'GB', 0, 1) as profile_review_flag,
    coalesce(charges, 0) as registered_charges,
    coalesce(resignations, 0) as officer_exits_12m,

    requested_amount * factor_rate as total_repayable,
    {{ ratio('requested_amount', 'declared_turnover') }} as advance_to_turnover,
    {{ ratio('requested_amount * factor_rate', 'daily_sales * holdback') }} as expected_days_to_repay,
    {{ ratio('premises_rent', 'declared_turnover') }} as rent_share_of_turnover,

    {{ ratio('daily_sales * 365', 'declared_turnover') }} as card_share_of_turnover,
    {{ ratio('sales', 'txns') }} as average_ticket,
    {{ ratio('refunds', 'sales') }} as refund_rate,
    {{ ratio('chargebacks', 'sales') }} as chargeback_rate,
    {{ ratio('sd_day', 'mean_day') }} as sales_volatility,
    {{ ratio('best_day', 'sales') }} as best_day_share,
    {{ ratio('sales_recent / 30', 'daily_sales') }} as sales_momentum,
    trading_days / {{ var('sales_window_days') }} as open_day_share,
    datediff(day, last_settlement, decision_date) as days_since_settlement,

    low_balance as lowest_balance_60d,
    {{ ratio('overdrawn_days', 'observed_days') }} as overdrawn_share,
    {{ ratio('mean_balance', 'outgoings / observed_days') }} as cash_buffer_days,
    coalesce(returned_items, 0) as bounced_payments_60d,

    avg(written_off) over (partition by sector, year(decision_date)) as sector_vintage_index,

    written_off
from joined
