{{ config(alias='pump_blockage_features') }}

-- Scored just after midnight, once the log for log_date has closed.
SELECT d.pump_id,
       d.log_date,
       DATE_DIFF('day', d.installed_on, d.log_date) / 365.25 AS years_in_service,
       CASE WHEN d.impeller_type = 'vortex' THEN 1 ELSE 0 END AS vortex_impeller,
       {{ ratio('d.free_passage_mm', 'd.outlet_dia_mm') }} AS passage_ratio,
       d.run_minutes / 1440.0 AS duty_cycle,
       {{ ratio('d.run_minutes', 'd.starts') }} AS minutes_per_start,
       {{ ratio('d.energy_kwh', 'd.pumped_m3') }} AS specific_energy,
       {{ ratio('d.mean_amps', 'd.rated_amps') }} AS motor_load,
       {{ ratio('d.peak_amps', 'd.mean_amps') }} AS current_crest,
       {{ ratio('d.peak_amps', 't.amps_hi') }} AS relative_peak_current,
       {{ ratio('d.pumped_m3 * 60', 'd.run_minutes * d.duty_flow') }} AS flow_vs_duty,
       {{ ratio('d.discharge_pressure * 10.197', 'd.duty_head') }} AS head_vs_duty,
       {{ ratio('d.pumped_m3', 'd.run_minutes * 60') }}
           / (PI() * POWER(d.outlet_dia_mm / 2000.0, 2)) AS outlet_velocity_ms,
       d.spill_level_m - d.max_level_m AS freeboard_m,
       d.winding_limit - d.winding_temp AS thermal_margin,
       t.trips_7d,
       t.trips_28d,
       {{ ratio('t.amps_7d', 't.amps_28d') }} - 1 AS current_drift,
       t.alarm_7d AS alarm_level_7d,
       t.flagged_90d AS problem_days_90d,
       t.rain_7d,
       t.rain_28d,
       CASE WHEN d.rain_forecast_mm > 10 AND t.rain_7d < 1 THEN 1 ELSE 0 END AS first_flush_expected,
       (SELECT DATE_DIFF('day', MAX(j.completed_on), d.log_date)
          FROM {{ source('scada', 'job') }} j
         WHERE j.station_id = d.station_id
           AND j.job_type = 'well_clean'
           AND j.completed_on <= d.log_date) AS days_since_well_clean,
       d.blocked_next_7d
FROM {{ ref('pump_day') }} d
JOIN {{ ref('pump_trends') }} t ON t.pump_id = d.pump_id AND t.log_date = d.log_date
