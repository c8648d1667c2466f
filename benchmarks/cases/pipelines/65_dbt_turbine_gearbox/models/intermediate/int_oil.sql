SELECT turbine_id,
       reported_on,
       iron,
       copper,
       water,
       viscosity,
       iron - LAG(iron) OVER (PARTITION BY turbine_id ORDER BY reported_on) AS iron_step
FROM {{ source('scada', 'oil_reports') }}
