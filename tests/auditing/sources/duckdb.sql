-- A feature's name says what the audit must find. See test_sources.py.
create or replace temp table base as
select l.*, l.debt / nullif(l.income, 0) as ok_dti, upper(trim(region)) as region_code
  from loans l
 where l.bad is not null and age >= 18;

with spend as (
  select t.customer_id, b.loan_id, b.bad, b.sex,
         count(*) as ok_txns,
         count(distinct kind) as ok_kinds,
         count(case when kind = 'fee' then 1 end) as ok_fees,
         sum(amount) as ok_spent,
         sum(case when kind = 'fee' then amount else 0 end) as ok_fee_total,
         sum(amount) filter (where txn_at >= b.app_date - interval 30 day) as ok_spent_30,
         avg(amount) as ok_mean, stddev_samp(amount) as ok_spread, median(amount) as ok_median,
         max(txn_at) as ok_last_at, max(kind) as ok_any_kind, arg_max(amount, txn_at) as ok_latest,
         bool_or(kind = 'cash') as ok_any_cash,
         percentile_cont(0.9) within group (order by amount) as ok_p90,
         avg(case when kind like 'atm%' then 1.0 else 0 end) as ok_atm_share,
         sum(case when kind = 'fee' then 1 else 0 end) * 1.0 / count(*) as ok_fee_share,
         date_diff('day', max(txn_at), b.app_date) as ok_recency,
         regr_slope(amount, epoch(txn_at)) as ok_slope
    from transactions t join base b
      on b.customer_id = t.customer_id and t.txn_at < b.app_date
     and t.txn_at >= b.app_date - interval '90 days'
   group by all
), afterwards as (
  select b.loan_id, sum(t.amount) as fwd_spent, count(*) as fwd_count
    from base b join transactions t on t.customer_id = b.customer_id
     and t.txn_at between b.app_date and b.app_date + interval 30 day
   group by 1
), regions as (
  select region, avg(income) as ok_region_income, avg(bad) as stat_rate, sum(age) as unit_ages
    from base group by region
), sexes as (
  select sex, avg(income) as sex_income from base group by sex
), history as (
  select a.loan_id, avg(p.bad) as ok_earlier_rate
    from base a left join base p on p.customer_id = a.customer_id and p.app_date < a.app_date
   group by a.loan_id
)
select b.loan_id, b.customer_id, b.bad, b.ok_dti,
  s.ok_spent / nullif(s.ok_txns, 0) as ok_ticket,
  s.ok_spent_30 / nullif(s.ok_spent / 3, 0) as ok_speed,
  s.ok_spent / 3.0 / (b.income / 12) as ok_spend_to_income,
  coalesce(s.ok_txns, 0) as ok_txns_filled,
  (s.ok_mean - s.ok_median) / nullif(s.ok_spread, 0) as ok_skew,
  b.income / r.ok_region_income as ok_relative,
  b.income / x.sex_income as sex_relative,
  a.fwd_spent as fwd_renamed,
  12 * payment / income > 0.43 as ok_burdened,
  payment / income > 0.43 as unit_burdened,
  case when payment / income > 0.43 then 'high' else 'low' end as unit_band,
  case when ok_dti > 5 then 5 when ok_dti < 0 then 0 else ok_dti end as ok_capped,
  case grade when 'A' then 1 when 'B' then 2 else 3 end as ok_grade_rank,
  case when age < 25 then 'young' when age < 45 then 'middle' else 'old' end as ok_age_band,
  case when income > 0 then debt / income else -1 end as ok_guarded,
  income - case when owner then 0 else 12 * rent end as ok_free,
  coalesce(payment, income) as unit_either,
  debt / (value_k * 1000) as ok_ltv,
  debt / value_k > 0.8 as unit_ltv,
  debt * (rate / 1200) / (1 - power(1 + rate / 1200, -term)) as ok_annuity,
  debt * (1 + rate) as unit_grown,
  round(100.0 * balance / credit_limit, 1) as ok_percent,
  floor(age / 10) * 10 as ok_decade,
  greatest(balance - credit_limit, 0) as ok_over,
  ln(1 + debt) as ok_log, log(income) as ok_log10, sqrt(abs(balance)) as ok_root,
  date_diff('month', opened, app_date) as ok_months,
  term - date_diff('month', opened, app_date) as ok_left,
  term - date_diff('day', opened, app_date) as unit_left,
  (app_date::date - opened::date) / 365.25 as ok_years,
  age - date_diff('year', opened, app_date) as ok_age_then,
  extract(year from age(app_date, opened)) as ok_whole_years,
  (year(app_date) - year(opened)) * 12 + month(app_date) - month(opened) as ok_calendar_months,
  epoch(app_date - opened) / 3600 as ok_hours,
  (epoch(app_date) - epoch(opened)) / 86400 as ok_epoch_days,
  current_date - opened as ok_since,
  opened + to_months(term) as ok_matures,
  opened < date '2020-01-01' as ok_old, opened >= '2021-06-30' as ok_new,
  extract(dow from app_date) in (0, 6) as ok_weekend,
  sin(2 * pi() * month(app_date) / 12) as ok_season,
  quarter(app_date) as ok_quarter, date_trunc('month', app_date) as ok_month,
  strftime(app_date, '%Y-%m') as ok_period,
  left(postcode, 2) as ok_area, region || '-' || grade as ok_pair, length(postcode) as ok_length,
  grade <= 'C' as ok_prime, region in ('north', 'east') as ok_north,
  (income is null)::int + (debt is null)::int as ok_missing,
  postcode * 2 as unit_code,
  round(outside) as ok_rounded, outside * 9 / 5 + 32 as ok_fahrenheit,
  2 * 6371 * asin(sqrt(pow(sin(radians(branch_lat - lat) / 2), 2) + cos(radians(lat))
    * cos(radians(branch_lat)) * pow(sin(radians(branch_lon - lon) / 2), 2))) as ok_km,
  6371 * acos(cos(lat) * cos(branch_lat) * cos(branch_lon - lon) + sin(lat) * sin(branch_lat)) as unit_km,
  lag(balance) over w as ok_previous,
  balance - lag(balance, 3, 0) over w as ok_change,
  lead(balance) over w as fwd_next,
  lag(balance) over (partition by b.customer_id order by app_date desc) as fwd_backwards,
  lead(balance) over (partition by b.customer_id order by app_date desc) as ok_forwards,
  avg(balance) over (w rows between 1 preceding and 1 following) as fwd_centred,
  max(debt) over (w range between interval 30 day preceding and current row) as ok_moving,
  avg(b.bad) over (w rows between unbounded preceding and 1 preceding) as ok_bad_before,
  avg(b.bad) over w as stat_running,
  lag(b.bad) over w as ok_last_bad,
  row_number() over (partition by b.customer_id order by app_date desc) as fwd_position,
  ntile(10) over (order by income) as ok_decile,
  percent_rank() over (partition by b.sex order by income) as sex_rank,
  (income - avg(income) over ()) / stddev(income) over () as ok_z,
  balance * (1 - b.bad) as tgt_kept,
  (select max(amount) from transactions t where t.customer_id = b.customer_id and t.txn_at < b.app_date) as ok_largest,
  (select count(*) from transactions t where t.customer_id = b.customer_id and t.txn_at > b.app_date) as fwd_later,
  (select avg(p.bad) from loans p where p.region = b.region and p.app_date < b.app_date) as ok_rate_so_far,
  (select max(p.debt) from loans p where p.region = b.region and p.app_date > b.app_date) as fwd_debt,
  (select count(*) from transactions t where abs(date_diff('day', b.app_date, txn_at)) <= 7) as fwd_near,
  exists (select 1 from transactions t where t.customer_id = b.customer_id and kind = 'fee') as open_has_fee,
  score_v2(income, debt) as na_udf,
  na_udf * 2 as na_doubled,
  score_v2(b.sex) as sex_udf,
  score_v2(debt + income) as unit_udf,
  b.sex as sex_renamed,
  debt / incme as typo_ratio
from base b
left join spend s using (loan_id)
left join afterwards a on a.loan_id = b.loan_id
left join regions r on r.region = b.region
left join sexes x on x.sex = b.sex
window w as (partition by b.customer_id order by app_date);
