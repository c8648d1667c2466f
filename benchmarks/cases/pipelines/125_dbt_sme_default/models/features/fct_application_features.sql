with apps as (

    select * from {{ source('lending', 'applications') }}
    where defaulted_24m is not null

),

final as (

    select
        apps.application_id,

        -- request
        months_between(apps.decision_date, apps.established_date) / 12 as years_trading,
        apps.loan_amount / nullif(apps.collateral_value, 0) as loan_to_collateral,
        apps.loan_amount / nullif(fin.revenue, 0) as loan_to_revenue,
        apps.loan_amount / nullif(apps.term_months, 0) as monthly_principal,
        cast(apps.has_guarantee as int) as guaranteed,
        left(apps.naics_code, 2) as sector,
        cast(apps.naics_code as double) * apps.employees as sector_scale,
        case when apps.owner_birth_country = 'US' then 0 else 1 end as footprint_flag,

        -- financial statements
        fin.current_assets / nullif(fin.current_liabilities, 0) as current_ratio,
        (fin.current_assets - fin.inventory) / nullif(fin.current_liabilities, 0) as quick_ratio,
        fin.ebitda / nullif(fin.revenue, 0) as ebitda_margin,
        fin.ebitda / nullif(fin.interest_expense, 0) as interest_cover,
        fin.total_debt / nullif(fin.total_assets, 0) as debt_to_assets,
        fin.revenue / nullif(fin.prior_revenue, 0) - 1 as revenue_growth,
        365 * fin.receivables / nullif(fin.revenue, 0) as days_sales_outstanding,
        fin.revenue * 1000 / nullif(apps.employees, 0) as revenue_per_employee,
        datediff(apps.decision_date, fin.fiscal_year_end) as statement_staleness_days,

        -- bank data
        bank.mean_deposits * 12 / nullif(fin.revenue * 1000, 0) as banked_share_of_revenue,
        bank.sd_deposits / nullif(bank.mean_deposits, 0) as deposit_volatility,
        bank.mean_balance / nullif(bank.mean_withdrawals, 0) as cash_runway_months,
        bank.nsf_total as nsf_items_12m,
        bank.max_overdrawn as worst_month_overdrawn_days,

        -- public records
        coalesce(pub.liens, 0) as tax_liens_36m,
        coalesce(pub.judgments, 0) as judgments_36m,

        apps.defaulted_24m

    from apps
    left join {{ ref('int_latest_financials') }} as fin
        on apps.application_id = fin.application_id
    left join {{ ref('int_bank_activity') }} as bank
        on apps.application_id = bank.application_id
    left join {{ ref('int_public_records') }} as pub
        on apps.application_id = pub.application_id

)

select * from final
