select
    r.term_id,
    r.policy_id,
    r.quote_date,
    r.first_inception_date,
    r.licence_date,
    r.driver_title,
    r.ncd_years,
    r.penalty_points,
    r.declared_distance  as declared_annual,
    r.voluntary_excess,
    r.compulsory_excess,
    r.overnight_parking,
    r.vehicle_value,
    r.first_registered,
    r.mid_term_changes,
    v.engine_power,
    v.kerb_weight,
    r.claim_in_term
from {{ source('policy_admin', 'renewal_terms') }} as r
left join {{ source('policy_admin', 'vehicle_specs') }} as v
    on v.vehicle_code = r.vehicle_code
