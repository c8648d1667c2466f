select
    a.application_id,
    count_if(f.filing_type = 'CHARGE' and f.filed_on < a.decision_date) as charges,
    count_if(f.filing_type = 'OFFICER_RESIGNED' and datediff(day, a.decision_date, f.filed_on) between 1 and 365) as resignations
from {{ ref('stg_applications') }} a
join {{ source('registry', 'filings') }} f
    on f.merchant_id = a.merchant_id
group by 1
