select a.application_id, f.*
from {{ ref('stg_applications') }} a
join {{ ref('stg_financials') }} f
    on f.business_id = a.business_id
    and f.received_on <= a.decision_date
qualify row_number() over (partition by a.application_id order by f.period_end desc) = 1
