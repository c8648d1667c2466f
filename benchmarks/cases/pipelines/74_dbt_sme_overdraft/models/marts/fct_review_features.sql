with reviews as (
    select * from {{ ref('stg_reviews') }}
),

cash as (
    select * from {{ ref('int_cashflow') }}
)

select
    r.review_id,

    datediff(month, r.incorporation_date, r.review_date)            as months_trading,
    datediff(day, r.accounts_period_end, r.review_date)             as accounts_staleness_days,
    r.drawn_balance / nullif(r.overdraft_limit, 0)                  as limit_utilisation,
    r.overdraft_limit - r.drawn_balance                             as headroom,
    r.overdraft_limit / nullif(r.turnover, 0)                       as limit_to_turnover,
    r.turnover / nullif(r.prior_turnover, 0) - 1                    as turnover_growth,
    r.ebitda / nullif(r.interest_expense, 0)                        as interest_cover,
    r.total_debt / nullif(r.ebitda, 0)                              as leverage,
    r.current_assets / nullif(r.current_liabilities, 0)             as current_ratio,
    (r.current_assets - r.inventory)
        / nullif(r.current_liabilities, 0)                          as quick_ratio,
    365 * r.trade_debtors / nullif(r.turnover, 0)                   as debtor_days,
    r.total_debt / nullif(r.total_debt + r.net_worth, 0)            as gearing,
    r.turnover / nullif(r.employees, 0)                             as turnover_per_head,
    iff(left(r.sic_code, 2) in ('41', '42', '43'), 1, 0)            as is_construction,
    iff(r.has_guarantee, 1, 0)                                      as is_guaranteed,
    iff(r.principal_years_in_trade >= 5
        and r.principal_nationality = 'GB', 1, 0)                   as established_management,
    iff(r.drawn_balance > r.overdraft_limit
        or r.recoveries_transfer_date is not null, 1, 0)            as account_irregular,
    c.inflow - c.outflow                                            as net_cashflow_90d,
    c.payroll / nullif(c.outflow, 0)                                as payroll_share,
    coalesce(c.unpaid_items, 0)                                     as unpaid_items_90d,
    datediff(day, c.last_credit_date, r.review_date)                as days_since_credit,
    (c.inflow * 365 / {{ var('lookback_days') }})
        / nullif(r.turnover, 0)                                     as banked_turnover_share,
    avg(r.defaulted_12m) over (
        partition by r.sic_code, year(r.review_date))               as sector_risk,

    r.defaulted_12m
from reviews r
left join cash c on c.review_id = r.review_id
