select
    r.renewal_id,
    count(*)                         as trips,
    sum(t.trip_dist)                 as distance,
    sum(t.trip_secs)                 as drive_time,
    sum(t.night_secs)                as night_time,
    sum(t.speeding_dist)             as speeding_distance,
    sum(t.harsh_brakes)              as brakes,
    count(distinct t.trip_end::date) as active_days
from {{ ref('stg_renewals') }} r
join {{ source('pas', 'trips') }} t
  on  t.policy_no = r.policy_no
  and t.trip_end >= dateadd(year, -1, r.quote_date)
  and t.trip_end <  r.quote_date
group by 1
