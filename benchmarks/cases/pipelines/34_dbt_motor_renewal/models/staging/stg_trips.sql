select
    trip_id,
    policy_id,
    cast(uploaded_at as date) as upload_date,
    cast(started_at as date) as trip_date,
    hour(started_at) as start_hour,
    distance_km,
    motorway_km,
    duration_s / 3600.0 as drive_hours,
    speeding_s / 3600.0 as speeding_hours,
    harsh_brakes
from {{ source('telematics', 'trips') }}
where distance_km > 0
