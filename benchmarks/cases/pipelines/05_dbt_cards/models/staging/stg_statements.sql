select
    account_id,
    statement_date,
    closing_balance,
    credit_line,
    payments,
    cash_advances,
    charged_off_6m,
    purchases + coalesce(cash_advances, 0) as spend,
    interest + fees as finance_charges,
    cast(fees as numeric) / 100 as fees_usd,
    safe_divide(closing_balance, credit_line) as utilization,
    if(payments < minimum_due, 1, 0) as missed_minimum
from {{ source('cards', 'statements') }}
{% if target.name == 'dev' %}
where statement_date >= date_sub(current_date(), interval 18 month)
{% endif %}
