SELECT t.pump_id, t.log_date, t.run_minutes, t.starts, t.trips, t.energy_kwh, t.pumped_m3,
       t.mean_amps, t.peak_amps, t.discharge_pressure, t.max_level_m, t.winding_temp,
       t.last_alarm_code, t.blocked_next_7d,
       a.station_id, a.installed_on, a.rated_amps, a.duty_flow, a.duty_head, a.free_passage_mm,
       a.outlet_dia_mm, a.impeller_type, a.spill_level_m, a.winding_limit,
       w.rain_mm, w.rain_forecast_mm
FROM {{ source('scada', 'daily_log') }} t
JOIN {{ source('scada', 'pump') }} a ON a.pump_id = t.pump_id
LEFT JOIN {{ source('scada', 'weather') }} w
       ON w.station_id = a.station_id AND w.weather_date = t.log_date
