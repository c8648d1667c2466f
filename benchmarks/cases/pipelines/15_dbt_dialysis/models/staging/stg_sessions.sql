select
    s.session_id, s.patient_id, s.session_date,
    s.pre_weight, s.post_weight, s.run_time, s.rx_time,
    s.uf_volume, s.blood_flow, s.pre_sbp, s.pre_dbp, s.nadir_sbp,
    s.pre_bun, s.post_bun, s.albumin, s.calcium,
    s.admitted_30d,
    p.first_dialysis_date,
    p.height / 100.0 as height_m,
    case when p.race_cd = 'B' then 1.159 else 1.0 end as adj_factor
from {{ source('dialysis', 'sessions') }} s
join {{ source('dialysis', 'patients') }} p on p.patient_id = s.patient_id
where s.run_time > 0
