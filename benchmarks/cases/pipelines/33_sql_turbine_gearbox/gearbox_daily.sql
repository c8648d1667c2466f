-- BigQuery scheduled query. Gearbox early warning, one row per turbine-day.
-- Runs after the day's SCADA roll-up closes.
create or replace table `reliability.gearbox_features`
partition by scada_date
cluster by turbine_id
as
with daily as (
  select
    s.*,
    t.farm_id,
    t.rated_power_kw,
    t.rotor_diameter_m,
    t.gear_ratio,
    t.commissioned_on,
    unix_date(s.scada_date) as day_no,
    s.bearing_temp_c - s.nacelle_temp_c as bearing_rise,
    s.air_pressure_hpa * 100 / (287.05 * (s.ambient_temp_c + 273.15)) as rho
  from `scada.turbine_day` as s
  join `assets.turbines` as t using (turbine_id)
),

oil as (
  select
    d.turbine_id,
    d.scada_date,
    o.iron_ppm,
    o.viscosity_cst,
    o.nominal_viscosity_cst,
    o.reported_on
  from daily as d
  join `lab.oil_samples` as o
    on o.turbine_id = d.turbine_id and o.reported_on <= d.scada_date
  where true
  qualify row_number() over (partition by d.turbine_id, d.scada_date order by o.reported_on desc) = 1
)

select
  d.turbine_id,
  d.scada_date,

  # duty
  date_diff(d.scada_date, d.commissioned_on, day) / 365.25 as years_in_service,
  safe_divide(d.energy_kwh, d.rated_power_kw * 24) as capacity_factor,
  d.run_minutes / 1440 as run_fraction,
  safe_divide(d.wind_sd_ms, d.wind_mean_ms) as turbulence_intensity,
  safe_divide(d.wind_max_ms, d.wind_mean_ms) as gust_factor,
  d.rho as air_density,
  safe_divide(d.rotor_rpm * acos(-1) / 30 * d.rotor_diameter_m / 2, d.wind_mean_ms) as tip_speed_ratio,
  safe_divide(d.power_mean_kw, d.generator_rpm * acos(-1) / 30) as shaft_torque_knm,
  safe_divide(d.generator_rpm, d.rotor_rpm * d.gear_ratio) - 1 as speed_ratio_error,
  d.rated_power_kw - d.setpoint as curtailment_depth_kw,
  sum(d.energy_kwh) over to_date / 1e6 as cumulative_gwh,

  # thermal
  d.bearing_rise as bearing_temp_rise,
  avg(d.bearing_rise) over wk - avg(d.bearing_rise) over qtr as bearing_rise_drift,
  d.bearing_rise - avg(d.bearing_rise) over (partition by d.farm_id, d.scada_date) as bearing_rise_vs_farm,
  d.oil_temp_c - d.ambient_temp_c as oil_over_ambient,
  d.oil_temp_c - d.cooler_outlet_temp as cooler_temp_drop,
  countif(d.oil_temp_c > 75) over mth as hot_oil_days_30d,

  # vibration
  safe_divide(d.vib_peak, d.vib_rms) as crest_factor,
  avg(d.vib_rms) over smooth as vib_level_7d,
  stddev(d.vib_rms) over mth as vib_sd_30d,
  safe_divide(d.vib_rms, avg(d.vib_rms) over baseline) as vib_vs_baseline,

  # lubrication
  d.filter_inlet_bar - d.filter_outlet_bar as filter_dp_bar,
  ln(1 + oil.iron_ppm) as log_iron,
  100 * safe_divide(oil.viscosity_cst - oil.nominal_viscosity_cst, oil.nominal_viscosity_cst) as viscosity_shift_pct,
  date_diff(d.scada_date, oil.reported_on, day) as days_since_oil_report,

  # events
  sum(d.emergency_stops) over mth as estops_30d,
  safe_divide(sum(d.starts) over wk, sum(d.run_minutes) over wk / 60) as starts_per_run_hour_7d,
  sum(d.top_alarm) over wk as alarm_load_7d,
  countif(d.top_alarm between 3000 and 3999) over mth as drivetrain_alarm_days_30d,
  avg(d.gearbox_fail_60d) over mth as condition_index_30d,

  d.gearbox_fail_60d
from daily as d
left join oil on oil.turbine_id = d.turbine_id and oil.scada_date = d.scada_date
window
  wk as (partition by d.turbine_id order by d.day_no range between 6 preceding and current row),
  mth as (partition by d.turbine_id order by d.day_no range between 29 preceding and current row),
  qtr as (partition by d.turbine_id order by d.day_no range between 89 preceding and current row),
  smooth as (partition by d.turbine_id order by d.day_no range between 3 preceding and 3 following),
  baseline as (partition by d.turbine_id order by d.day_no range between 180 preceding and 31 preceding),
  to_date as (partition by d.turbine_id order by d.day_no rows between unbounded preceding and current row);
