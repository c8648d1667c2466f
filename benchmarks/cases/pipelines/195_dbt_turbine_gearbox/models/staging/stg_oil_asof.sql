SELECT
  d.turbine_id,
  d.obs_date,
  MAX_BY(o.iron, o.reported_on) AS iron,
  MAX_BY(o.viscosity, o.reported_on) AS viscosity,
  MAX_BY(o.nominal_viscosity, o.reported_on) AS nominal_viscosity,
  MAX(o.reported_on) AS last_report
FROM {{ ref('stg_turbine_days') }} AS d
INNER JOIN {{ source('assets', 'oil_samples') }} AS o
  ON o.turbine_id = d.turbine_id
  AND o.reported_on <= d.obs_date
GROUP BY d.turbine_id, d.obs_date
