SELECT
    *
  , AVG(t_oil)       OVER wk    AS t_oil_wk
  , AVG(t_oil)       OVER mth   AS t_oil_mth
  , MAX(t_brg)       OVER wk    AS t_brg_peak
  , AVG(vib)         OVER wk    AS vib_wk
  , AVG(vib)         OVER mth   AS vib_mth
  , SUM(trip_count)  OVER mth   AS trips_mth
  , AVG(run_hours)   OVER mth   AS run_hours_mth
  , MEDIAN(oil_p_inlet) OVER (
        PARTITION BY turbine_id ORDER BY log_date
        ROWS BETWEEN 3 PRECEDING AND 3 FOLLOWING
    ) AS inlet_med
FROM {{ ref('stg_scada') }}
WINDOW
    wk  AS (PARTITION BY turbine_id ORDER BY log_date ROWS BETWEEN 6 PRECEDING AND CURRENT ROW)
  , mth AS (PARTITION BY turbine_id ORDER BY log_date ROWS BETWEEN 29 PRECEDING AND CURRENT ROW)
