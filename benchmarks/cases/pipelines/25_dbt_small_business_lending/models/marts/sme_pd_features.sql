with joined as (

    select a.*, b.inflow_30, b.inflow_90, b.outflow_30, b.outflow_90, b.nsf_items, b.low_balance
    from {{ ref('stg_applications') }} as a
    left join {{ ref('int_bank_activity') }} as b on b.application_id = a.application_id

),

final as (

    select
        application_id,

        -- profile
        (applied_on - incorporated_on) / 365.25 as years_trading,
        left(cast(naics as varchar), 2) as sector,
        naics / 100000.0 * ln(1 + employees) as sector_scale,
        case when guarantor_count = 0 or owner_birth_country <> 'US' then 1 else 0 end as enhanced_review,

        -- financials
        {{ safe_ratio('current_assets', 'current_liabilities') }} as current_ratio,
        {{ safe_ratio('current_assets - inventory', 'current_liabilities') }} as quick_ratio,
        {{ safe_ratio('ebitda', 'revenue') }} as ebitda_margin,
        {{ safe_ratio('ebitda', 'interest_expense') }} as interest_cover,
        {{ safe_ratio('total_debt', 'revenue') }} as debt_to_revenue,
        {{ safe_ratio('ebitda', 'monthly_debt_service') }} as dscr,
        {{ safe_ratio('revenue - revenue_prior', 'revenue_prior') }} as revenue_growth,
        {{ safe_ratio('receivables', 'revenue') }} * 365 as days_sales_outstanding,
        {{ safe_ratio('revenue', 'employees') }} as revenue_per_employee,

        -- facility
        {{ safe_ratio('requested_amount', 'revenue') }} as loan_to_revenue,
        {{ safe_ratio('requested_amount', 'term_months') }} as monthly_principal,
        {{ safe_ratio('collateral_value', 'requested_amount') }} as collateral_cover,
        greatest(requested_amount - collateral_value - adjustments, 0) as net_exposure,

        -- bank feed
        {% for days in [30, 90] %}
        inflow_{{ days }} - outflow_{{ days }} as net_cash_flow_{{ days }}d,
        {% endfor %}
        {{ safe_ratio('inflow_30 * 3', 'inflow_90') }} as inflow_momentum,
        {{ safe_ratio('inflow_90 * 365.0 / 90', 'revenue') }} as banked_to_reported,
        nsf_items as nsf_items_180d,
        {{ safe_ratio('low_balance', 'outflow_90 / 90.0') }} as buffer_days,
        count(*) over (partition by business_id) - 1 as other_applications,

        defaulted_24m
    from joined

)

select * from final
