SELECT
    d.turbine_id,
    d.scada_date,
    MAX(CASE WHEN w.job_type = 'OIL_CHANGE' AND w.completed_on <= d.scada_date THEN w.completed_on END) AS oil_changed_on,
    MAX(CASE WHEN w.job_type = 'BORESCOPE' THEN w.completed_on END) AS inspected_on
FROM {{ ref('stg_turbine_day') }} d
LEFT JOIN {{ source('assets', 'work_orders') }} w ON w.turbine_id = d.turbine_id
GROUP BY d.turbine_id, d.scada_date
