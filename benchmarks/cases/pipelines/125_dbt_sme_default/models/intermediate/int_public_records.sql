select
    apps.application_id,
    count_if(rec.record_type = 'tax_lien' and rec.filed_date < apps.decision_date) as liens,
    count_if(rec.record_type = 'judgment' and rec.filed_date < current_date()) as judgments
from {{ source('lending', 'applications') }} as apps
inner join {{ source('lending', 'public_records') }} as rec
    on apps.business_id = rec.business_id
    and rec.filed_date >= add_months(apps.decision_date, -36)
group by apps.application_id
