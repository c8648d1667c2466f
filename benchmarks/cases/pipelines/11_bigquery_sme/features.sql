-- SME term loan PD model: one row per application, scored at submission.
CREATE OR REPLACE TABLE risk.sme_features AS
WITH bank AS (
  SELECT a.application_id,
    SUM(IF(t.direction = 'CR', t.amount_minor, 0)) / 100 AS credits,
    SUM(IF(t.direction = 'DR', t.amount_minor, 0)) / 100 AS debits,
    AVG(t.running_balance) AS balance,
    COUNTIF(t.is_returned) AS returned
  FROM lending.applications a
  JOIN lending.bank_transactions t ON t.business_id = a.business_id
    AND t.posted_date >= DATE_SUB(a.application_date, INTERVAL 90 DAY)
    AND t.posted_date < a.application_date
  GROUP BY 1
), bureau AS (
  SELECT a.application_id, r.commercial_score, r.revolving_balance, r.revolving_limit
  FROM lending.applications a
  JOIN lending.bureau_reports r ON r.business_id = a.business_id AND r.pulled_date < a.application_date
  WHERE TRUE
  QUALIFY ROW_NUMBER() OVER (PARTITION BY a.application_id ORDER BY r.pulled_date DESC) = 1
), arrears AS (
  SELECT a.application_id, MAX(s.days_past_due) AS worst
  FROM lending.applications a
  JOIN lending.account_snapshots s ON s.business_id = a.business_id
    AND s.snapshot_date >= DATE_SUB(a.application_date, INTERVAL 12 MONTH)
  GROUP BY 1
)
SELECT a.application_id, a.defaulted_12m,
  DATE_DIFF(a.application_date, a.incorporation_date, MONTH) AS months_trading,
  LN(1 + a.requested_amount) AS log_requested,
  SAFE_DIVIDE(a.requested_amount, a.annual_revenue) AS loan_to_revenue,
  SAFE_DIVIDE(a.ebitda, a.annual_revenue) AS ebitda_margin,
  SAFE_DIVIDE(a.ebitda, 12 * a.debt_service) AS dscr,
  SAFE_DIVIDE(a.current_assets, a.current_liabilities) AS current_ratio,
  SAFE_DIVIDE(a.annual_revenue, a.employee_count) AS revenue_per_head,
  SAFE_DIVIDE(a.requested_amount, a.collateral_value) AS loan_to_value,
  SAFE_DIVIDE(a.requested_amount, a.term_months) AS monthly_principal,
  SUBSTR(a.naics_code, 1, 2) AS sector,
  IF(a.owner_experience >= 5, 1, 0) + IF(a.owner_ms = 'M', 1, 0) AS owner_stability,
  k.credits - k.debits AS net_cashflow_90d,
  SAFE_DIVIDE(k.balance, k.debits / 90) AS cash_buffer_days,
  COALESCE(k.returned, 0) AS returned_items_90d,
  u.commercial_score AS bureau_score,
  SAFE_DIVIDE(u.revolving_balance, u.revolving_limit) AS revolving_utilisation,
  COALESCE(d.worst, 0) AS max_dpd_12m,
  COUNT(*) OVER (PARTITION BY a.business_id ORDER BY UNIX_DATE(a.application_date)
    RANGE BETWEEN 365 PRECEDING AND 1 PRECEDING) AS applications_1y
FROM lending.applications a
LEFT JOIN bank k USING (application_id)
LEFT JOIN bureau u USING (application_id)
LEFT JOIN arrears d USING (application_id);
