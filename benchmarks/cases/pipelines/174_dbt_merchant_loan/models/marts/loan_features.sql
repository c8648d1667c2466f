with apps as (
    select * from {{ ref('stg_applications') }}
),

cash as (
    select * from {{ ref('application_cashflow') }}
),

latest_bank as (
    select business_id, balance
    from {{ ref('stg_bank_days') }}
    qualify row_number() over (partition by business_id order by ledger_date desc) = 1
)

select
    apps.application_id,
    datediff(month, apps.incorporated_on, apps.decision_date) as months_trading,
    apps.requested_amount / nullif(apps.annual_revenue, 0) as loan_to_revenue,
    apps.requested_amount * (apps.quoted_rate / 12)
        / (1 - power(1 + apps.quoted_rate / 12, -apps.term_months)) as monthly_instalment,
    apps.annual_revenue / nullif(apps.prior_annual_revenue, 0) - 1 as revenue_growth,
    apps.annual_ebitda / nullif(apps.annual_revenue, 0) as ebitda_margin,
    apps.annual_ebitda / nullif(apps.debt_service, 0) as debt_service_cover,
    (apps.total_debt + apps.requested_amount) / nullif(apps.annual_ebitda, 0) as pro_forma_leverage,
    (apps.current_assets - apps.inventory) / nullif(apps.current_liabilities, 0) as quick_ratio,
    365 * apps.receivables / nullif(apps.annual_revenue, 0) as days_sales_outstanding,
    apps.annual_revenue / nullif(apps.employee_count, 0) as revenue_per_employee,
    (apps.guarantor_score - 300) / 550 as guarantor_score_scaled,
    apps.owner_segment * ln(1 + apps.requested_amount) as segment_ticket_size,
    cash.inflow_total - cash.outflow_total as net_cashflow_90d,
    cash.inflow_total * 365 / {{ var('bank_lookback_days') }} / nullif(apps.annual_revenue, 0) as banked_revenue_share,
    cash.balance_mean / nullif(cash.outflow_daily, 0) as cash_buffer_days,
    cash.balance_low as lowest_balance_90d,
    cash.inflow_cv as inflow_volatility,
    cash.days_negative as overdrawn_days_90d,
    cash.returns_total as returned_items_90d,
    latest_bank.balance / nullif(apps.requested_amount, 0) as liquidity_to_loan,
    apps.charged_off_18m
from apps
left join cash on apps.application_id = cash.application_id
left join latest_bank on apps.business_id = latest_bank.business_id
