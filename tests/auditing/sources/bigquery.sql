DECLARE run_date DATE DEFAULT CURRENT_DATE();
SELECT
  postcode,
  SAFE_DIVIDE(SUM(debt), MAX(income)) AS ok_dti,
  COUNTIF(region = "north") AS ok_north,
  DATE_DIFF(MAX(app_date), MIN(opened), MONTH) - MAX(term) AS ok_past,
  DATE_DIFF(MAX(app_date), MIN(opened), DAY) - MAX(term) AS unit_past,
  DATE_DIFF(run_date, MIN(opened), DAY) AS ok_tenure,
  DATE_DIFF(@as_of, MIN(opened), DAY) AS ok_then,
  APPROX_QUANTILES(balance, 100)[OFFSET(50)] AS ok_median,
  ARRAY_AGG(grade ORDER BY app_date DESC LIMIT 1)[OFFSET(0)] AS ok_grade,
  SUM(IF(opened >= DATE_SUB(app_date, INTERVAL 1 YEAR), debt, 0)) AS ok_recent,
  SAFE.LN(AVG(income)) AS ok_log,
  LOGICAL_OR(sex = "F") AS sex_any
FROM `bank.risk.loans`
GROUP BY postcode
