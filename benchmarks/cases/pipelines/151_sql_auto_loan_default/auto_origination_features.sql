-- Indirect auto origination scorecard, development sample (PostgreSQL 15)
-- One row per funded application. The score is produced at decision_date.

DROP TABLE IF EXISTS modelling.auto_origination_features;

CREATE TABLE modelling.auto_origination_features AS
WITH apps AS (
    SELECT a.*,
           a.vehicle_price + a.addon_amount - a.cash_down
               - (a.trade_in_value - a.trade_in_payoff) AS financed,
           a.quoted_apr / 1200.0                        AS r
    FROM los.applications a
    WHERE a.decision_date >= DATE '2020-01-01'
      AND a.decision_date <  DATE '2023-07-01'
),
priced AS (
    SELECT apps.*,
           CASE WHEN r = 0 THEN financed / term_months
                ELSE financed * r / (1 - POWER(1 + r, -term_months)) END AS pmt
    FROM apps
),
inq AS (
    SELECT p.application_id,
           COUNT(*) FILTER (WHERE i.inquiry_date >= p.decision_date - INTERVAL '6 months'
                              AND i.inquiry_date <  p.decision_date) AS n_6m,
           COUNT(*) FILTER (WHERE i.inquiry_type = 'AUTO'
                              AND i.inquiry_date >= p.decision_date - INTERVAL '30 days') AS n_auto
    FROM priced p
    JOIN bureau.inquiries i ON i.customer_id = p.customer_id
    GROUP BY p.application_id
),
dealer AS (
    SELECT p.application_id,
           COUNT(*)            AS n_apps,
           AVG(q.bureau_score) AS avg_score
    FROM priced p
    JOIN los.applications q
      ON q.dealer_id = p.dealer_id
     AND q.decision_date >= p.decision_date - INTERVAL '12 months'
     AND q.decision_date <  p.decision_date
    GROUP BY p.application_id
)
SELECT
    p.application_id,

    -- deal structure
    p.financed                                                    AS amount_financed,
    p.financed / NULLIF(p.book_value, 0)                          AS ltv,
    p.cash_down / NULLIF(p.vehicle_price, 0)                      AS down_payment_share,
    GREATEST(p.trade_in_payoff - p.trade_in_value, 0)             AS negative_equity,
    p.addon_amount / NULLIF(p.financed, 0)                        AS addon_share,
    (p.term_months > 72)::int                                     AS extended_term,

    -- capacity
    p.pmt                                                         AS monthly_payment,
    p.pmt / NULLIF(p.gross_income / 12.0, 0)                      AS pti,
    (p.pmt + p.debt_payments + p.housing_cost)
        / NULLIF(p.gross_income, 0)                               AS back_end_dti,
    p.gross_income / 12.0 - p.pmt - p.debt_payments - p.housing_cost AS residual_income,
    LN(1 + p.gross_income)                                        AS log_income,

    -- stability
    p.months_employed / 12.0                                      AS years_in_job,
    (p.months_at_address >= 24)::int
        + (p.residence_type = 'OWN')::int
        + (p.marital_status = 'MARRIED')::int                     AS stability_points,

    -- collateral
    GREATEST(EXTRACT(YEAR FROM p.decision_date) - p.model_year, 0) AS vehicle_age,
    p.odometer / GREATEST(EXTRACT(YEAR FROM p.decision_date) - p.model_year, 1) AS miles_per_year,
    EXTRACT(YEAR FROM p.decision_date) - p.model_year + p.term_months / 12.0 AS vehicle_age_at_maturity,

    -- bureau
    COALESCE(p.bureau_score, 600)                                 AS score_filled,
    p.revolving_balance / NULLIF(p.revolving_limit, 0)            AS revolving_utilisation,
    (p.decision_date - p.oldest_trade_date) / 365.25              AS file_age_years,
    COALESCE(inq.n_6m, 0)                                         AS inquiries_6m,
    COALESCE(inq.n_auto, 0)                                       AS auto_inquiries_30d,

    -- dealer
    COALESCE(d.n_apps, 0)                                         AS dealer_volume_12m,
    p.bureau_score - d.avg_score                                  AS score_vs_dealer,
    AVG(o.default_18m::numeric) OVER (PARTITION BY p.dealer_id)   AS dealer_tier_index,

    o.default_18m
FROM priced p
JOIN servicing.outcomes o ON o.application_id = p.application_id
LEFT JOIN inq             ON inq.application_id = p.application_id
LEFT JOIN dealer d        ON d.application_id = p.application_id;
