select
    c.claim_id,
    sum(p.amount) as paid,
    sum(iff(p.cost_type = 'RENTAL', p.amount, 0)) as rental_paid,
    sum(iff(p.cost_type in ('TOW', 'STORAGE'), p.amount, 0)) as tow_paid,
    min(p.issued_date) as first_paid_date
from {{ ref('stg_claims') }} as c
inner join {{ ref('stg_payments') }} as p
    on c.claim_id = p.claim_id
    and p.issued_date < c.triage_date
group by 1
