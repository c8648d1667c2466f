{{
    config(
        materialized='incremental',
        unique_key=['account_id', 'statement_date'],
        partition_by={'field': 'statement_date', 'data_type': 'date'}
    )
}}

with channel as (
    select
        a.acquisition_channel,
        avg(s.charged_off_6m) as channel_index
    from {{ ref('stg_statements') }} s
    join {{ source('cards', 'accounts') }} a using (account_id)
    group by 1
)

select
    h.* except (payments, cash_advances),
    c.channel_index,
    date_diff(h.statement_date, a.open_date, month) as months_on_book,
    h.credit_line - h.closing_balance as open_to_buy,
    safe_divide(h.payments, h.previous_balance) as payment_ratio,
    safe_divide(h.cash_advances, h.spend) as cash_share,
    h.avg_util_3m - h.avg_util_6m as util_trend,
    a.cash_apr - a.purchase_apr as apr_spread,
    a.cash_apr + a.purchase_apr as combined_apr,
    h.closing_balance * a.purchase_apr / 100 / 12 as expected_interest,
    safe_divide(h.credit_line, a.stated_income) as line_to_income,
    a.stated_income * case a.marital_status when 'married' then 1.6 else 1 end as household_income,
    extract(month from h.statement_date) in (11, 12) as holiday_season
from {{ ref('int_statement_history') }} h
inner join {{ source('cards', 'accounts') }} a on a.account_id = h.account_id
left join channel c on c.acquisition_channel = a.acquisition_channel
{% if is_incremental() %}
where h.statement_date > (select max(statement_date) from {{ this }})
{% endif %}
