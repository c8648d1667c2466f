SELECT pump_id, log_date,
  {% for d in [7, 28] %}
       SUM(trips) {{ trailing(d) }} AS trips_{{ d }}d,
       AVG(mean_amps) {{ trailing(d) }} AS amps_{{ d }}d,
       SUM(rain_mm) {{ trailing(d) }} AS rain_{{ d }}d,
  {% endfor %}
       AVG(last_alarm_code) {{ trailing(7) }} AS alarm_7d,
       SUM(blocked_next_7d) OVER (PARTITION BY pump_id ORDER BY log_date
           RANGE BETWEEN INTERVAL 90 DAY PRECEDING AND INTERVAL 1 DAY PRECEDING) AS flagged_90d,
       MAX(peak_amps) OVER (PARTITION BY pump_id, DATE_TRUNC('month', log_date)) AS amps_hi
FROM {{ ref('pump_day') }}
