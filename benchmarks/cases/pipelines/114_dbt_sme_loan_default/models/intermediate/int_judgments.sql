select
    company_id,
    count(*) as judgment_count
from {{ source('lending', 'court_judgments') }}
group by 1
