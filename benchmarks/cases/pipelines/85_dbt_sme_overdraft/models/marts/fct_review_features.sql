{% set facility_types = ['secured', 'guaranteed'] %}

select
    r.review_id,

    -- financial statements
    {{ ratio('f.current_assets', 'f.current_liabilities') }} as current_ratio,
    {{ ratio('f.current_assets - f.stock', 'f.current_liabilities') }} as quick_ratio,
    {{ ratio('f.ebitda', 'f.turnover') }} as ebitda_margin,
    {{ ratio('f.ebitda', 'f.interest_cost') }} as interest_cover,
    {{ ratio('f.borrowings - f.cash', 'f.total_assets') }} as net_debt_to_assets,
    {{ ratio('f.equity', 'f.total_assets') }} as solvency,
    365 * {{ ratio('f.debtors', 'f.turnover') }} as debtor_days,
    {{ ratio('f.turnover', 'f.turnover_prev') }} - 1 as sales_growth,
    {{ ratio('f.turnover', 'f.headcount') }} as sales_per_head,
    f.cash + (c.od_limit - c.drawn) as available_liquidity,
    datediff(day, f.period_end, r.review_date) as accounts_age_days,

    -- account conduct
    {{ ratio('c.drawn', 'c.od_limit') }} as utilisation,
    {{ ratio('c.drawn - c.drawn_q', 'c.od_limit') }} as utilisation_change_3m,
    {{ ratio('c.drawn', 'c.peak_12m') }} as drawn_to_peak,
    {{ ratio('4 * c.credits_3m', 'c.credits_12m') }} as inflow_trend,
    c.credits_3m - c.debits_3m as net_flow_3m,
    {{ ratio('c.credits_12m', 'f.turnover * 1000') }} as banked_share,
    c.excess_6m as days_in_excess_6m,
    c.unpaid_items + coalesce(c.unpaid_m, 0) as unpaid_items_2m,

    -- relationship
    datediff(day, r.incorporated_date, r.review_date) / 365.25 as years_trading,
    datediff(month, r.onboarded_date, r.review_date) as months_with_bank,
    {% for t in facility_types -%}
    case when r.cover_type = '{{ t }}' then 1 else 0 end as is_{{ t }},
    {% endfor -%}
    {{ ratio('r.collateral_value', 'c.od_limit') }} as collateral_cover,
    case when r.owner_birth_country <> 'NL' then 1 else 0 end as international_profile,
    case when c.excess_6m > 20 or r.default_12m = 1 then 1 else 0 end as watchlist,
    ln(r.sbi_code) as sector_scale,

    r.default_12m

from {{ source('lending', 'reviews') }} as r
left join {{ ref('stg_accounts_filed') }} as f
    on f.review_id = r.review_id
left join {{ ref('int_account_conduct') }} as c
    on c.firm_id = r.firm_id
    and c.month_end = r.review_date
