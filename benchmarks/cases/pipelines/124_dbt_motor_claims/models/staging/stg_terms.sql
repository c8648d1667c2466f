select
    term_id,
    policy_id,
    term_start,
    first_inception,
    licence_issued,
    driver_title,
    penalty_points,
    named_drivers,
    ncd_years,
    declared_km,
    use_class,
    overnight_parking,
    compulsory_excess,
    voluntary_excess,
    vehicle_value,
    first_registered,
    engine_kw,
    kerb_weight,
    odometer_km,
    ncd_years_at_expiry as ncd_closing,
    had_fault_claim
from {{ source('pas', 'renewal_terms') }}
where term_start >= '2019-01-01'
