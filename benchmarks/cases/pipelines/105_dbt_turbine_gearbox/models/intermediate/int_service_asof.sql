select
    d.turbine_id,
    d.scada_date,
    max(case when v.visit_type = 'oil_change' and v.visit_date <= d.scada_date
             then v.visit_date end) as oil_changed_on,
    max(case when v.visit_type = 'borescope' then v.visit_date end) as inspected_on,
    count_if(v.visit_type = 'repair'
             and v.visit_date between date_sub(d.scada_date, 364) and d.scada_date) as repairs
from {{ source('ops', 'scada_daily') }} as d
left join {{ source('ops', 'service_visits') }} as v
    on v.turbine_id = d.turbine_id
group by d.turbine_id, d.scada_date
