with joined as (
    select
        a.*,
        a.equipment_cost - a.deposit as financed,
        f.period_end, f.revenue, f.ebitda, f.interest_expense,
        f.current_assets, f.current_liabilities, f.inventory,
        f.receivables, f.total_debt, f.employees,
        b.avg_balance, b.total_credits, b.total_debits,
        b.overdrawn_days, b.observed_days, b.last_balance
    from {{ ref('stg_applications') }} a
    left join {{ ref('int_latest_financials') }} f on f.application_id = a.application_id
    left join {{ ref('int_bank_activity') }} b on b.application_id = a.application_id
)

select
    application_id,

    datediff(month, incorporated_on, decision_date) / 12.0 as years_trading,
    left(industry_code, 2) as sector,
    deposit / nullif(equipment_cost, 0) as deposit_share,
    ln(greatest(financed, 1)) as log_financed,
    term_months / nullif(useful_life_years * 12.0, 0) as term_to_life,
    deposit + rental + documentation_fee as cash_due_at_signing,
    iff(has_guarantee, principal_credit_score, null) as guarantor_score,

    ebitda / nullif(revenue, 0) as ebitda_margin,
    (total_debt + financed) / nullif(ebitda, 0) as pro_forma_leverage,
    ebitda / nullif(interest_expense + 12 * rental, 0) as fixed_charge_cover,
    current_assets / nullif(current_liabilities, 0) as current_ratio,
    (current_assets - inventory) / nullif(current_liabilities, 0) as quick_ratio,
    365 * receivables / nullif(revenue, 0) as debtor_days,
    revenue / nullif(employees, 0) as revenue_per_head,
    datediff(day, period_end, decision_date) as accounts_staleness_days,

    overdrawn_days / nullif(observed_days, 0) as overdrawn_share,
    total_credits / nullif(total_debits, 0) as inflow_outflow_ratio,
    (total_credits * 365 / nullif(observed_days, 0)) / nullif(revenue, 0) as banked_to_reported_revenue,
    avg_balance / nullif(rental, 0) as rentals_covered,
    last_balance / nullif(total_debits / nullif(observed_days, 0), 0) as cash_runway_days,

    case
        when datediff(month, incorporated_on, decision_date) < 24 and principal_origin <> 'US' then 2
        when datediff(month, incorporated_on, decision_date) < 24 then 1
        else 0
    end as thin_file_grade,

    defaulted_18m
from joined
