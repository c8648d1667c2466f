-- Residential mortgage origination scorecard, development sample (PostgreSQL 15)
-- One row per funded application, scored on decision_date.
DROP TABLE IF EXISTS risk.origination_features;

CREATE TABLE risk.origination_features AS
WITH bureau AS (
    SELECT DISTINCT ON (a.application_id)
           a.application_id,
           b.bureau_score,
           b.revolving_balance,
           b.revolving_limit,
           b.debt_repayments,
           b.oldest_account_date
    FROM los.applications a
    JOIN cra.reports b
      ON b.customer_id = a.customer_id
     AND b.report_date <= a.decision_date
    ORDER BY a.application_id, b.report_date DESC
),
searches AS (
    SELECT a.application_id,
           COUNT(*) FILTER (WHERE s.search_date >= a.decision_date - 90) AS n_90,
           COUNT(*) AS n_365
    FROM los.applications a
    JOIN cra.searches s
      ON s.customer_id = a.customer_id
     AND s.search_date >= a.decision_date - 365
     AND s.search_date <  a.decision_date
    GROUP BY a.application_id
),
returned AS (
    SELECT a.application_id, COUNT(*) AS n_items
    FROM los.applications a
    JOIN core.returned_debits r
      ON r.customer_id = a.customer_id
     AND r.returned_on >= a.decision_date - INTERVAL '6 months'
    GROUP BY a.application_id
)
SELECT
    a.application_id,
    a.loan_amount / NULLIF(LEAST(a.purchase_price, a.valuation), 0)        AS ltv,
    a.loan_amount / NULLIF(a.gross_income + COALESCE(a.joint_income, 0), 0) AS loan_to_income,
    12 * a.instalment / NULLIF(a.gross_income + COALESCE(a.joint_income, 0), 0) AS payment_to_income,
    (a.instalment + b.debt_repayments)
        / NULLIF(a.gross_income + COALESCE(a.joint_income, 0), 0)          AS debt_service_ratio,
    a.net_income - a.living_costs - a.instalment - b.debt_repayments       AS surplus_income,
    a.savings / NULLIF(a.instalment, 0)                                    AS reserve_months,
    a.gifted_deposit / NULLIF(a.purchase_price - a.loan_amount, 0)         AS gifted_share,
    a.valuation / NULLIF(a.purchase_price, 0) - 1                          AS valuation_gap,
    a.purchase_price / NULLIF(a.floor_area, 0)                             AS price_per_sqm,
    a.term / 12.0                                                          AS term_years,
    a.product_rate - a.swap_rate_bp / 100.0                                AS rate_spread,
    a.loan_amount * (a.product_rate + 3.0) / 100 / 12                      AS stressed_interest,
    (a.decision_date - a.employment_start) / 365.25                        AS years_in_job,
    (a.employment_type = 'SELF_EMPLOYED')::int                             AS self_employed,
    (a.channel = 'BROKER')::int                                            AS via_broker,
    CASE WHEN a.marital_code IN ('D', 'S', 'W') THEN 1 ELSE 0 END          AS household_change,
    b.bureau_score                                                         AS cra_score,
    b.revolving_balance / NULLIF(b.revolving_limit, 0)                     AS revolving_util,
    (a.decision_date - b.oldest_account_date) / 30.44                      AS file_depth_months,
    COALESCE(s.n_90, 0)                                                    AS searches_3m,
    s.n_90::numeric / NULLIF(s.n_365, 0)                                   AS recent_search_share,
    COALESCE(r.n_items, 0)                                                 AS returned_dd_6m,
    LN(1 + a.savings)                                                      AS log_savings,
    CASE WHEN a.repayment_type = 'IO' OR a.forbearance_count > 0
         THEN 1 ELSE 0 END                                                 AS non_standard_terms,
    a.bad_24m
FROM los.applications a
LEFT JOIN bureau   b USING (application_id)
LEFT JOIN searches s USING (application_id)
LEFT JOIN returned r USING (application_id)
WHERE a.decision_date BETWEEN DATE '2018-01-01' AND DATE '2021-12-31';
