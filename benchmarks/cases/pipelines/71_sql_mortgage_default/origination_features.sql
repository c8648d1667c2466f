-- Residential origination scorecard, development sample (PostgreSQL 14)
-- One row per funded application. The score is produced on decision_date.
-- Outcome: default_24m

DROP TABLE IF EXISTS risk_dev.mtg_orig_features;

CREATE TABLE risk_dev.mtg_orig_features AS
WITH apps AS (
    SELECT a.*,
           a.loan_amount * (a.note_rate_pct / 1200.0)
               / (1 - power(1 + a.note_rate_pct / 1200.0, -a.term_months)) AS pi_payment
    FROM los.applications a
    WHERE a.decision_date BETWEEN DATE '2018-01-01' AND DATE '2021-12-31'
),
inq AS (
    SELECT a.application_id,
           count(*) FILTER (WHERE i.inquiry_date >= a.decision_date - INTERVAL '6 months') AS n_6m,
           max(i.inquiry_date) AS latest
    FROM apps a
    JOIN bureau.inquiries i
      ON i.borrower_id = a.borrower_id
     AND i.inquiry_date < a.decision_date
    GROUP BY a.application_id
),
ret AS (
    SELECT a.application_id, count(*) AS n_items
    FROM apps a
    JOIN deposits.returned_items r
      ON r.borrower_id = a.borrower_id
     AND r.returned_date >= a.decision_date - INTERVAL '12 months'
    GROUP BY a.application_id
)
SELECT
    a.application_id,

    -- collateral
    a.loan_amount / NULLIF(LEAST(a.appraised_value, a.purchase_price), 0)      AS ltv,
    (a.loan_amount + COALESCE(a.second_lien_amount, 0))
        / NULLIF(LEAST(a.appraised_value, a.purchase_price), 0)                AS cltv,
    a.appraised_value / NULLIF(a.living_area_sqft, 0)                          AS value_per_sqft,
    (a.appraised_value - a.purchase_price) / NULLIF(a.purchase_price, 0)       AS appraisal_gap,
    (a.occupancy = 'INVESTMENT')::int                                          AS is_investment,

    -- capacity
    a.pi_payment                                                               AS monthly_pi,
    (a.pi_payment + (a.property_tax + a.hazard_premium) / 12.0)
        / NULLIF(a.gross_income / 12.0, 0)                                     AS front_end_ratio,
    (a.pi_payment + a.other_debt_payments) / NULLIF(a.gross_income, 0)         AS debt_service_ratio,
    a.loan_amount / NULLIF(a.gross_income, 0)                                  AS loan_to_income,
    a.liquid_assets / NULLIF(a.pi_payment, 0)                                  AS reserve_months,
    ln(1 + a.gross_income)                                                     AS log_income,
    a.job_tenure_months / 12.0                                                 AS job_tenure_years,
    (a.job_tenure_months >= 24)::int + (a.address_months >= 36)::int
        + (a.marital_status = 'M')::int                                        AS stability_points,

    -- credit file
    a.fico                                                                     AS bureau_score,
    a.revolving_balance / NULLIF(a.revolving_limit, 0)                         AS revolving_util,
    (a.decision_date - a.oldest_trade_date) / 365.25                           AS file_depth_years,
    COALESCE(inq.n_6m, 0)                                                      AS inquiries_6m,
    a.decision_date - inq.latest                                               AS days_since_inquiry,
    COALESCE(ret.n_items, 0)                                                   AS returned_items_12m,

    -- pricing and process
    a.note_rate_pct - a.market_rate_bps / 100.0                                AS rate_spread,
    a.note_rate_pct - a.treasury_10y_bps                                       AS treasury_spread,
    a.decision_date - a.application_date                                       AS days_in_underwriting,
    CASE WHEN a.channel = 'BROKER' THEN 1 ELSE 0 END                           AS is_broker,

    o.default_24m
FROM apps a
JOIN risk_dev.outcomes o USING (application_id)
LEFT JOIN inq USING (application_id)
LEFT JOIN ret USING (application_id);
