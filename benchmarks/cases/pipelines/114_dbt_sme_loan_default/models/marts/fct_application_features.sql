with app as (select * from {{ ref('stg_applications') }}),
fin as (select * from {{ ref('int_latest_accounts') }}),
bank as (select * from {{ ref('int_bank_activity') }}),
court as (select * from {{ ref('int_judgments') }})

select
    app.application_id,

    datediff(month, app.incorporated_on, app.decision_date) / 12     as years_trading,
    left(app.nace_code, 2)                                           as sector_division,
    ln(app.loan_amount)                                              as log_loan_amount,
    app.collateral_value / nullif(app.loan_amount, 0)                as collateral_cover,
    iff(app.has_guarantee, 1, 0)                                     as guaranteed,
    app.loan_amount * (app.quoted_rate / 12)
        / nullif(1 - power(1 + app.quoted_rate / 12, -app.loan_term), 0) as monthly_instalment,
    iff(app.principal_origin <> 'IE', 1, 0)                          as enhanced_review,

    datediff(day, fin.period_end, app.decision_date)                 as accounts_staleness_days,
    fin.turnover / nullif(fin.turnover_prior, 0) - 1                 as turnover_growth,
    fin.ebitda / nullif(fin.turnover, 0)                             as ebitda_margin,
    fin.ebitda / nullif(fin.interest_expense, 0)                     as interest_cover,
    fin.current_assets / nullif(fin.current_liabilities, 0)          as current_ratio,
    (fin.current_assets - fin.inventory)
        / nullif(fin.current_liabilities, 0)                         as quick_ratio,
    365 * fin.receivables / nullif(fin.turnover, 0)                  as debtor_days,
    fin.equity / nullif(fin.total_assets, 0)                         as equity_ratio,
    (fin.total_debt - fin.cash) / nullif(fin.total_assets, 0)        as net_debt_to_assets,
    (fin.total_debt + app.loan_amount) / nullif(fin.total_assets, 0) as pro_forma_gearing,
    app.loan_amount / nullif(fin.turnover * 1000, 0)                 as loan_to_turnover,
    fin.turnover / nullif(fin.headcount, 0)                          as turnover_per_head,
    fin.total_assets + fin.headcount                                 as firm_size,

    bank.balance_mean                                                as avg_bank_balance,
    bank.balance_min                                                 as min_bank_balance,
    bank.overdrawn_days / nullif(bank.observed_days, 0)              as overdrawn_share,
    bank.inflow / nullif(bank.outflow, 0)                            as inflow_outflow_ratio,
    bank.inflow_sd / nullif(bank.inflow_mean, 0)                     as inflow_volatility,
    bank.balance_mean
        / nullif(bank.outflow / nullif(bank.observed_days, 0), 0)    as cash_buffer_days,
    (bank.inflow - bank.outflow) / nullif(fin.turnover, 0)           as net_cashflow_to_turnover,

    coalesce(court.judgment_count, 0)                                as court_judgment_count,

    app.default_18m
from app
left join fin on fin.application_id = app.application_id
left join bank on bank.application_id = app.application_id
left join court on court.company_id = app.company_id
