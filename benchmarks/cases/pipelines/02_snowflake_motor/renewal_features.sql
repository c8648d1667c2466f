use schema pricing.feature_store;

create or replace transient table motor_renewal_features as

with driving as (
    /* twelve months of telematics before the term starts */
    select
        p.policy_id
      , count(*) as trips
      , sum(t.distance) as driven
      , sum(datediff('second', t.trip_start, t.trip_end)) / 3600 as hours_driven
      , sum(t.harsh_brakes) as brake_events
      , count_if(hour(t.trip_start) >= 23 or hour(t.trip_start) < 5) as night_trips
      , avg(iff(t.top_speed > t.posted_limit, 1, 0)) as speeding_share
      , avg(t.road_class) as road_mix
      , percentile_cont(0.95) within group (order by t.top_speed) as p95_speed
    from raw.policy.terms p
    join raw.telematics.trips t
      on t.customer_id = p.customer_id
     and t.trip_start >= dateadd(year, -1, p.inception_date)
     and t.trip_end < p.inception_date
    group by all
)

, losses as (
    select
        p.policy_id
      , count(c.loss_date) as prior_claims
      , sum(c.paid_amount - zeroifnull(c.recovered_amount)) as prior_net_paid
      , max(c.loss_date) as last_loss_date
    from raw.policy.terms p
    left join raw.claims.history c
      on c.customer_id = p.customer_id
     and c.loss_date between dateadd(year, -5, p.inception_date) and dateadd(day, -1, p.inception_date)
    group by p.policy_id
)

select
    p.policy_id
  , floor(datediff(month, p.driver_dob, p.inception_date) / 12) as driver_age
  , datediff(day, p.licence_date, p.inception_date) / 365.25 as years_licensed
  , driver_age - years_licensed as age_at_licence
  , year(p.inception_date) - p.model_year as vehicle_age
  , p.engine_power / (p.kerb_weight / 1000) as power_to_weight
  , p.voluntary_excess + p.compulsory_excess as total_excess
  , div0(total_excess, p.vehicle_value)::number(9, 4) as excess_ratio
  , div0(d.driven, d.hours_driven) as mean_speed
  , 100 * div0(d.brake_events, d.driven) as brakes_per_100km
  , div0(d.night_trips, d.trips) as night_share
  , div0(d.driven, p.declared_mileage * 1.609344) as usage_vs_declared
  , d.speeding_share
  , d.road_mix
  , d.p95_speed
  , iff(d.speeding_share > 0.2 and night_share > 0.1, 1, 0) as risky_driver
  , decode(p.driver_sex, 'M', 25, 'F', 21, 23) as novice_cutoff
  , (driver_age < novice_cutoff)::int as is_novice
  , l.prior_claims
  , l.prior_net_paid
  , nvl(datediff(month, l.last_loss_date, p.inception_date), 60) as months_claim_free
  , p.annual_premium / nullif(lag(p.annual_premium) over (partition by p.customer_id order by p.inception_date), 0) - 1 as premium_change
  , p.had_claim
from raw.policy.terms p
left join driving d on d.policy_id = p.policy_id
left join losses l on l.policy_id = p.policy_id
qualify row_number() over (partition by p.policy_id order by p.inception_date desc) = 1
;
