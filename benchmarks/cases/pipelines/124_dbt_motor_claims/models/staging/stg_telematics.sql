select
    t.term_id,
    count(*)                        as days_driven,
    sum(d.trip_count)               as trips,
    sum(d.distance)                 as dist,
    sum(d.night_distance)           as night_dist,
    sum(d.drive_seconds)            as secs,
    sum(d.speeding_seconds)         as speeding_secs,
    sum(d.harsh_brakes)             as brakes
from {{ ref('stg_terms') }} t
join {{ source('telematics', 'driving_days') }} d
  on d.policy_id = t.policy_id
 and d.drive_date >= dateadd(day, -365, t.term_start)
 and d.drive_date < t.term_start
group by 1
