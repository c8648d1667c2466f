{%- set by_account = 'partition by account_id order by statement_date' -%}

select
    s.*,
    lag(closing_balance) over ({{ by_account }}) as previous_balance,
    {%- for n in var('windows') %}
    avg(utilization) over ({{ by_account }} rows between {{ n - 1 }} preceding and current row) as avg_util_{{ n }}m,
    sum(missed_minimum) over ({{ by_account }} rows between {{ n - 1 }} preceding and current row) as missed_{{ n }}m,
    {%- endfor %}
    max(closing_balance) over ({{ by_account }} rows between unbounded preceding and unbounded following) as peak_balance
from {{ ref('stg_statements') }} as s
