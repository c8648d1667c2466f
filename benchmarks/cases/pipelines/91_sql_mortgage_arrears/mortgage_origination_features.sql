-- PostgreSQL 15
-- Residential mortgage application model. One row per completed loan,
-- scored on the day of the underwriting decision. Outcome: arrears_90_24m.

DROP MATERIALIZED VIEW IF EXISTS risk.mortgage_origination_features;

CREATE MATERIALIZED VIEW risk.mortgage_origination_features AS
WITH apps AS (
    SELECT a.*,
           a.loan_amount * (a.offer_rate / 1200.0)
               / NULLIF(1 - power(1 + a.offer_rate / 1200.0, -a.term_months), 0) AS instalment,
           a.loan_amount * ((a.offer_rate + 3) / 1200.0)
               / (1 - power(1 + (a.offer_rate + 3) / 1200.0, -a.term_months))    AS stressed_instalment
    FROM lending.applications a
    WHERE a.decision_date BETWEEN DATE '2018-01-01' AND DATE '2022-12-31'
),

searches AS (
    SELECT a.application_id,
           count(*) FILTER (WHERE s.search_date >= a.decision_date - INTERVAL '6 months') AS n_recent,
           max(s.search_date) AS latest
    FROM apps a
    JOIN bureau.credit_searches s
      ON s.customer_id = a.customer_id
     AND s.search_date < a.decision_date
    GROUP BY a.application_id
),

banking AS (
    SELECT a.application_id,
           avg(d.closing_balance)                        AS mean_balance,
           count(*) FILTER (WHERE d.closing_balance < 0) AS days_negative
    FROM apps a
    JOIN banking.customer_daily_balance d
      ON d.customer_id = a.customer_id
     AND d.balance_date >= a.decision_date - 90
     AND d.balance_date <  a.decision_date
    GROUP BY a.application_id
),

unpaids AS (
    SELECT a.application_id, count(*) AS n
    FROM apps a
    JOIN banking.returned_direct_debits r
      ON r.customer_id = a.customer_id
     AND r.returned_date >= a.decision_date - INTERVAL '12 months'
    GROUP BY a.application_id
)

SELECT
    a.application_id,
    a.arrears_90_24m,

    -- security
    a.loan_amount / NULLIF(LEAST(a.purchase_price, a.valuation), 0)           AS ltv,
    (a.valuation - a.purchase_price) / NULLIF(a.purchase_price, 0)            AS valuation_gap,
    a.gifted_deposit / NULLIF(a.deposit, 0)                                   AS gifted_deposit_share,
    a.purchase_price / NULLIF(a.floor_area, 0)                                AS price_per_sqm,
    (a.tenure = 'LEASEHOLD' AND a.lease_years_left < 85)::int                 AS short_lease,

    -- affordability
    a.loan_amount / NULLIF(a.gross_income, 0)                                 AS loan_to_income,
    a.instalment / NULLIF(a.net_pay, 0)                                       AS payment_to_net_pay,
    (a.instalment + a.credit_commitments) / NULLIF(a.gross_income / 12.0, 0)  AS debt_service_ratio,
    a.net_pay - a.stressed_instalment - a.credit_commitments - a.living_costs AS stressed_surplus,
    a.instalment + a.council_tax + a.buildings_cover                          AS monthly_housing_cost,
    a.instalment / NULLIF(a.current_rent, 0)                                  AS payment_shock,
    a.savings_left / NULLIF(a.instalment, 0)                                  AS months_of_reserves,
    a.offer_rate - a.swap_rate                                                AS margin_over_swap,

    -- stability
    (a.decision_date - a.job_start_date) / 365.25                             AS years_in_job,
    (a.months_at_address >= 36)::int
        + (a.contract_type = 'PERMANENT')::int
        + (a.marital_status IN ('M', 'C'))::int                               AS stability_points,
    a.term_months / 12.0                                                      AS term_years,

    -- credit file and conduct
    a.card_balances / NULLIF(a.card_limits, 0)                                AS card_utilisation,
    a.card_balances + a.open_accounts                                         AS unsecured_exposure,
    COALESCE(s.n_recent, 0)                                                   AS searches_6m,
    a.decision_date - s.latest                                                AS days_since_search,
    b.mean_balance / NULLIF(a.net_pay, 0)                                     AS balance_to_pay,
    b.days_negative                                                           AS overdrawn_days_90d,
    COALESCE(u.n, 0)                                                          AS returned_dd_12m
FROM apps a
LEFT JOIN searches s USING (application_id)
LEFT JOIN banking  b USING (application_id)
LEFT JOIN unpaids  u USING (application_id);

CREATE UNIQUE INDEX ON risk.mortgage_origination_features (application_id);
