{{ config(tags=['ml'], cluster_by=['decision_date']) }}

with apps as (

    select
        *,
        requested_amount * (quoted_rate / 12)
            / (1 - power(1 + quoted_rate / 12, -term_months)) as instalment
    from {{ ref('stg_applications') }}

),

fin as (select * from {{ ref('stg_financials') }}),

bank as (select * from {{ ref('int_bank_activity') }})

select
    apps.application_id,
    apps.decision_date,

    datediff(month, apps.incorporation_date, apps.decision_date) / 12 as years_trading,
    left(apps.industry_code, 2) as sector,
    apps.owner_fico < 660 as guarantor_subprime,
    iff(apps.principal_country = 'US', 1, 0) as local_ties,
    apps.requested_amount / nullif(apps.collateral_value, 0) as loan_to_collateral,
    apps.requested_amount / nullif(fin.revenue, 0) as loan_to_revenue,
    apps.covenant_waivers > 0 as has_waiver,

    fin.revenue / nullif(fin.prior_revenue, 0) - 1 as revenue_growth,
    fin.ebitda / nullif(fin.revenue, 0) as ebitda_margin,
    fin.revenue / nullif(apps.employee_count, 0) as revenue_per_employee,
    fin.current_assets / nullif(fin.current_liabilities, 0) as current_ratio,
    (fin.current_assets - fin.inventory) / nullif(fin.current_liabilities, 0) as quick_ratio,
    365 * fin.receivables / nullif(fin.revenue, 0) as debtor_days,
    (fin.total_debt + apps.requested_amount) / nullif(fin.ebitda, 0) as pro_forma_leverage,
    fin.ebitda / (12 * (fin.existing_debt_service + apps.instalment)) as pro_forma_dscr,

    bank.avg_balance / nullif(bank.avg_daily_debits, 0) as cash_buffer_days,
    bank.min_balance / apps.instalment as trough_instalment_cover,
    bank.overdrawn_days / bank.days_observed as overdrawn_share,
    30 * bank.nsf_total / bank.days_observed as nsf_per_month,
    bank.sd_daily_credits / nullif(bank.avg_daily_credits, 0) as inflow_volatility,
    365 * bank.avg_daily_credits / nullif(fin.revenue, 0) as banked_revenue_share,
    (bank.avg_daily_credits - bank.avg_daily_debits) - apps.instalment as monthly_surplus,

    apps.arrears_60_18m

from apps
left join fin on fin.application_id = apps.application_id
left join bank on bank.application_id = apps.application_id
