with accounts as (
    select * from {{ ref('stg_placements') }}
),
pay as (
    select a.account_id, count(*) as n, sum(p.amount) as total, max(p.paid_on) as latest
    from accounts a
    join {{ source('collections', 'payments') }} p
      on p.account_id = a.account_id
     and p.paid_on < a.placed_on
     and p.paid_on >= a.placed_on - interval '365 days'
    group by 1
),
contact as (
    select a.account_id, sum(c.promise_made) as promises
    from accounts a
    join {{ source('collections', 'calls') }} c
      on c.account_id = a.account_id
     and c.called_on >= a.placed_on - interval '60 days'
    group by 1
)
select
    a.account_id,
    a.placed_on,
    a.recovered_90d,
    ln(1 + a.balance) as log_balance,
    a.principal / a.balance as principal_share,
    a.fees / a.balance as fee_share,
    a.balance / nullif(a.credit_limit, 0) as utilization,
    a.balance / nullif(a.annual_income, 0) as balance_to_income,
    a.min_payment / nullif(a.annual_income / 12.0, 0) as payment_burden,
    a.principal * a.annual_rate / 12 as monthly_interest,
    a.placed_on - a.charged_off_on as days_since_chargeoff,
    (a.placed_on - a.opened_on) / 365.25 as account_age_years,
    case when a.prior_agencies > 0 then 1 else 0 end as is_secondary_placement,
    case a.hh_code when 'M' then 2 when 'W' then 1 else 0 end as support_score,
    coalesce(a.phone_verified, 0) as reachable,
    coalesce(pay.n, 0) as payments_12m,
    coalesce(pay.total, 0) / a.balance as paid_to_balance,
    coalesce(contact.promises, 0) as promises_60d,
    a.placed_on - pay.latest as days_since_payment,
    pay.total / nullif(pay.n, 0) as avg_payment
from accounts a
left join pay on pay.account_id = a.account_id
left join contact on contact.account_id = a.account_id
