with reviews as (

    select * from {{ ref('stg_reviews') }}

),

bank as (

    select * from {{ ref('stg_bank_window') }}

),

accounts as (

    select r.review_id, a.*
    from reviews as r
    inner join {{ ref('stg_accounts') }} as a
        on r.business_id = a.business_id and a.filed_on < r.review_date
    qualify row_number() over (partition by r.review_id order by a.period_end desc) = 1

),

judgments as (

    select business_id, count(*) as n
    from {{ source('lending', 'court_judgments') }}
    group by business_id

),

sectors as (

    select sector, avg(arrears_6m) as level
    from reviews
    group by sector

)

select
    r.review_id,
    r.review_date,

    datediff('month', r.incorporated_on, r.review_date) / 12.0 as years_trading,
    datediff('month', r.review_date, r.maturity_date) as months_to_maturity,
    1 - r.exposure / nullif(r.original_principal, 0) as share_repaid,
    r.exposure / nullif(r.collateral_value, 0) as loan_to_collateral,
    r.margin + r.reference_rate as all_in_rate,
    left(r.sector, 2) as sector_division,
    s.level as sector_pressure,
    case when r.principal_segment = 'F' and a.headcount < 10 then 1 else 0 end as micro_segment,

    a.earnings / nullif(a.revenue, 0) as ebitda_margin,
    a.short_term_assets / nullif(a.short_term_liabilities, 0) as current_ratio,
    a.cash / nullif(a.short_term_liabilities, 0) as cash_ratio,
    a.debt / nullif(a.revenue, 0) as debt_to_revenue,
    a.earnings / nullif(12 * r.monthly_instalment, 0) as debt_service_cover,
    365 * a.receivables / nullif(a.revenue, 0) as debtor_days,
    a.revenue / nullif(a.headcount, 0) as revenue_per_head,
    datediff('day', a.period_end, a.filed_on) as filing_lag_days,

    b.inflow / nullif(b.outflow, 0) as inflow_to_outflow,
    (b.inflow / b.days_observed * 365) / nullif(a.revenue, 0) as banked_to_reported_revenue,
    b.mean_balance / nullif(r.monthly_instalment, 0) as instalments_in_bank,
    b.low_balance as lowest_balance,
    b.overdrawn_days / b.days_observed as overdrawn_share,
    b.returned as returned_payments,
    coalesce(j.n, 0) as judgment_count,

    r.arrears_6m

from reviews as r
left join accounts as a on r.review_id = a.review_id
left join bank as b on r.review_id = b.review_id
left join judgments as j on r.business_id = j.business_id
left join sectors as s on r.sector = s.sector
