select
    term_id,
    property_id,
    term_start,
    first_inception,
    postcode_district,
    buildings_si              as buildings_sum_insured,
    contents_si               as contents_sum_insured,
    compulsory_xs_pence / 100 as compulsory_excess,
    voluntary_xs_pence / 100  as voluntary_excess,
    occupants,
    unoccupied_days,
    leak_detector,
    ph_title                  as title,
    eow_claim
from {{ source('pas', 'policy_terms') }}
where not is_void
