WITH service AS (
    SELECT s.turbine_id, s.obs_day, MAX(w.completed_on) AS oil_changed_on
    FROM {{ ref('stg_scada') }} s
    JOIN {{ source('ops', 'work_orders') }} w
      ON w.turbine_id = s.turbine_id
     AND w.job_type = 'OIL_CHANGE'
     AND w.completed_on <= s.obs_day
    GROUP BY 1, 2
)

, repairs AS (
    SELECT turbine_id, SUM(job_cost) AS repair_spend
    FROM {{ source('ops', 'work_orders') }}
    WHERE job_type = 'GEARBOX_REPAIR'
    GROUP BY 1
)

SELECT s.*
     , t.site_id, t.rated_power, t.rotor_diameter, t.gear_ratio, t.commissioned_on
     , v.oil_changed_on
     , r.repair_spend
     , s.rotor_speed * 2 * PI() / 60 AS omega
FROM {{ ref('stg_scada') }} s
JOIN {{ source('ops', 'turbines') }} t ON t.turbine_id = s.turbine_id
LEFT JOIN service v ON v.turbine_id = s.turbine_id AND v.obs_day = s.obs_day
LEFT JOIN repairs r ON r.turbine_id = s.turbine_id
