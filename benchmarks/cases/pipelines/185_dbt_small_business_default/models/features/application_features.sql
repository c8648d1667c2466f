with base as (

    select
        a.*,
        f.* except (application_id),
        c.* except (application_id),
        a.base_rate + a.margin as rate
    from {{ ref('stg_applications') }} a
    left join {{ ref('stg_financials') }} f on f.application_id = a.application_id
    left join {{ ref('cashflow_rollup') }} c on c.application_id = a.application_id

),

sector_stats as (

    select sector, sum(default_18m) as k, count(*) as n
    from {{ ref('stg_applications') }}
    group by sector

)

select
    application_id,

    -- borrower
    months_between(decision_date, incorporation_date) / 12 as years_in_business,
    least(owner_industry_years, 20) as owner_experience,
    case when guarantor_fico < 660 then 1 else 0 end as weak_guarantor,
    case when owner_birth_country <> 'US' then 1 else 0 end as extended_review_flag,
    (k + 1.0) / (n + 20.0) as sector_weight,

    -- facility
    rate as all_in_rate_pct,
    requested_amount * rate / 100 as first_year_interest,
    requested_amount / term_months as monthly_principal,
    {{ ratio('collateral_value', 'requested_amount') }} as collateral_cover,
    {{ ratio('requested_amount', 'revenue') }} as loan_to_revenue,

    -- financial statements
    {{ ratio('revenue - prior_revenue', 'prior_revenue') }} as revenue_growth,
    {{ ratio('revenue - cogs', 'revenue') }} as gross_margin,
    {{ ratio('ebitda', 'interest_expense') }} as interest_cover,
    {{ ratio('total_debt + requested_amount', 'ebitda') }} as pro_forma_leverage,
    {{ ratio('current_assets', 'current_liabilities') }} as current_ratio,
    {{ ratio('current_assets - inventory', 'current_liabilities') }} as quick_ratio,
    365 * {{ ratio('receivables', 'revenue') }} as days_sales_outstanding,
    365 * {{ ratio('receivables', 'revenue') }} + inventory as operating_cycle,
    {{ ratio('revenue', 'employee_count') }} as revenue_per_employee,

    -- bank feed
    bal_avg as avg_balance_90d,
    bal_min as min_balance_90d,
    od_days as overdrawn_days_90d,
    coalesce(nsf_30, 0) as nsf_count_30d,
    coalesce(nsf_90, 0) as nsf_count_90d,
    (in_90 - out_90) / 3 as monthly_net_cashflow,
    {{ ratio('in_30', 'in_90 / 3') }} as deposit_momentum,
    {{ ratio('out_30', 'in_30') }} as outflow_ratio_30d,
    {{ ratio('bal_avg', 'out_90 / 90') }} as cash_buffer_days,
    {{ ratio('in_90 * 365 / 90', 'revenue') }} as deposits_to_revenue,

    default_18m
from base
left join sector_stats using (sector)
