select
    policy_id,
    inception_dt as incepted_on,
    expiry_dt as expires_on,
    cover_cd as cover_type,
    annual_premium,
    excess_amt as excess,
    vehicle_value,
    first_reg_dt as first_registered_on,
    odometer_at_inception,
    declared_annual_distance,
    ncd_years,
    upper(trim(licence_ctry)) as licence_country,
    upper(trim(ph_cob)) as holder_cob
from {{ source('claims_core', 'policy') }}
