select
    t.term_id,
    count(*) as n_trips,
    count(distinct r.trip_date) as n_days,
    sum(r.distance_km) as distance,
    sum(r.motorway_km) as motorway_distance,
    sum(iff(r.start_hour >= 23 or r.start_hour < 5, r.distance_km, 0)) as night_distance,
    sum(r.drive_hours) as total_hours,
    sum(r.speeding_hours) as total_speeding_hours,
    sum(r.harsh_brakes) as n_brakes
from {{ ref('stg_terms') }} as t
inner join {{ ref('stg_trips') }} as r
    on r.policy_id = t.policy_id
    and r.upload_date < t.quote_date
    and r.trip_date >= dateadd(day, -{{ var('trip_lookback_days') }}, t.quote_date)
group by 1
