select
    s.stay_id,
    count(case when e.arrived_at < s.admitted_at
                and e.arrived_at >= s.admitted_at - interval '180 days' then 1 end) as visits_180d,
    count(case when e.by_ambulance
                and e.arrived_at < s.admitted_at
                and e.arrived_at >= s.admitted_at - interval '365 days' then 1 end) as ambulance_365d,
    max(e.arrived_at) as latest_arrival
from {{ ref('stg_stays') }} s
left join {{ source('ehr', 'ed_visits') }} e on e.patient_id = s.patient_id
group by s.stay_id
