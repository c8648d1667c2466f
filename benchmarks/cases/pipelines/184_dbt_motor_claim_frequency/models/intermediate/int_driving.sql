select
    r.term_id,
    count(*)                                                as trips,
    sum(t.trip_distance)                                    as dist,
    sum(t.trip_duration)                                    as drive_time,
    sum(t.time_over_limit)                                  as speeding_time,
    sum(t.harsh_brakes)                                     as brakes,
    sum(iff(hour(t.started_at) >= 23 or hour(t.started_at) < 5, t.trip_distance, 0)) as night_dist
from {{ ref('stg_renewals') }} as r
inner join {{ source('telematics', 'trips') }} as t
    on  t.policy_id = r.policy_id
    and t.uploaded_at <  r.quote_date
    and t.started_at  >= dateadd(day, -{{ var('telematics_window_days') }}, r.quote_date)
group by r.term_id
