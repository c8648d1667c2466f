with windowed as (
    select
        firm_id,
        month_end,
        drawn,
        od_limit,
        sum(credits_in) over (partition by firm_id order by month_end rows between 2 preceding and current row) as credits_3m,
        sum(credits_in) over (partition by firm_id order by month_end rows between 11 preceding and current row) as credits_12m,
        sum(debits_out) over (partition by firm_id order by month_end rows between 2 preceding and current row) as debits_3m,
        sum(excess_days) over (partition by firm_id order by month_end rows between 5 preceding and current row) as excess_6m,
        max(drawn) over (partition by firm_id order by month_end rows between 11 preceding and current row) as peak_12m,
        lag(drawn, 3) over (partition by firm_id order by month_end) as drawn_q,
        lag(unpaid_items, 1) over (partition by firm_id order by month_end desc) as unpaid_m,
        unpaid_items
    from {{ source('lending', 'account_months') }}
)

select * from windowed
