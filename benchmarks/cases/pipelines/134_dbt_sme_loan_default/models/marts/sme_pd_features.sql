with apps as (
    select * from {{ ref('stg_applications') }}
),

fin as (
    select * from {{ ref('stg_financials') }}
),

bank as (
    select * from {{ ref('stg_bank_activity') }}
),

judgments as (
    select
        company_id,
        count(*) as n_judgments
    from {{ source('lending', 'court_judgments') }}
    group by 1
),

charges as (
    select
        apps.application_id,
        count(*) as n_charges
    from apps
    inner join {{ source('lending', 'registered_charges') }} as rc
        on rc.company_id = apps.company_id
        and rc.charge_registered_on < apps.decision_date
    group by 1
)

select
    apps.application_id,

    datediff(month, apps.incorporated_on, apps.decision_date) / 12.0 as years_trading,
    datediff(day, fin.period_end, apps.decision_date) as accounts_staleness_days,
    ln(apps.requested_amount) as log_amount,
    apps.collateral_value / apps.requested_amount as collateral_cover,
    apps.requested_amount / nullif(fin.turnover, 0) as loan_to_turnover,

    fin.turnover / nullif(fin.turnover_prior_year, 0) - 1 as turnover_growth,
    (fin.turnover - fin.cost_of_sales) / nullif(fin.turnover, 0) as gross_margin,
    fin.ebitda / nullif(fin.turnover, 0) as ebitda_margin,
    fin.ebitda / nullif(fin.interest_paid, 0) as interest_cover,
    fin.ebitda * 1000
        / (fin.interest_paid * 1000 + apps.requested_amount * apps.quoted_rate) as pro_forma_interest_cover,
    fin.current_assets / nullif(fin.current_liabilities, 0) as current_ratio,
    (fin.current_assets - fin.inventory) / nullif(fin.current_liabilities, 0) as quick_ratio,
    fin.total_debt / nullif(fin.total_assets, 0) as debt_to_assets,
    365 * fin.trade_debtors / nullif(fin.turnover, 0) as debtor_days,
    365 * fin.trade_debtors / nullif(fin.turnover, 0)
        + fin.cost_of_sales / nullif(fin.inventory, 0) as operating_cycle,
    fin.turnover / nullif(apps.employee_count, 0) as turnover_per_head,

    bank.credits_180d / nullif(bank.debits_180d, 0) as inflow_outflow_ratio,
    bank.mean_balance / nullif(bank.debits_180d / 180, 0) as cash_buffer_days,
    bank.overdrawn_share as overdrawn_day_share,
    bank.unpaid_items_180d as unpaid_item_count,
    (apps.requested_amount / apps.term_months)
        / nullif(bank.credits_180d / 6, 0) as principal_to_monthly_inflow,

    coalesce(judgments.n_judgments, 0) as judgment_count,
    coalesce(charges.n_charges, 0) as charge_count,
    case
        when apps.owner_years_in_sector >= 10 then 'A'
        when apps.owner_years_in_sector >= 4 and apps.owner_sex = 'M' then 'B'
        else 'C'
    end as management_grade,

    apps.defaulted_18m
from apps
left join fin on fin.application_id = apps.application_id
left join bank on bank.application_id = apps.application_id
left join charges on charges.application_id = apps.application_id
left join judgments on judgments.company_id = apps.company_id
