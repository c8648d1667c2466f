select
    apps.application_id,
    avg(bank.deposits) as mean_deposits,
    stddev(bank.deposits) as sd_deposits,
    avg(bank.withdrawals) as mean_withdrawals,
    avg(bank.average_balance) as mean_balance,
    sum(bank.nsf_items) as nsf_total,
    max(bank.overdrawn_days) as max_overdrawn
from {{ source('lending', 'applications') }} as apps
inner join {{ source('lending', 'bank_months') }} as bank
    on apps.business_id = bank.business_id
    and bank.month_end < apps.decision_date
    and bank.month_end >= add_months(apps.decision_date, -12)
group by apps.application_id
