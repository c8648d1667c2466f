with ranked as (
    select
        r.review_id,
        f.*,
        row_number() over (partition by r.review_id order by f.received_date desc) as rn
    from {{ source('lending', 'reviews') }} as r
    inner join {{ source('lending', 'financials') }} as f
        on f.firm_id = r.firm_id
        and f.received_date <= r.review_date
)

select
    review_id, period_end, turnover, turnover_prev, ebitda, interest_cost,
    current_assets, current_liabilities, stock, debtors, cash,
    borrowings, total_assets, equity, headcount
from ranked
where rn = 1
