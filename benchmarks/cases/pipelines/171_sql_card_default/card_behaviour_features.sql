-- Behavioural scorecard, revolving cards (PostgreSQL 15)
-- One row per account and observation date. Scored at close of business on obs_date.

DROP TABLE IF EXISTS risk.card_behaviour_features;

CREATE TABLE risk.card_behaviour_features AS
WITH stmt AS (
    SELECT o.account_id,
           o.obs_date,
           AVG(s.closing_balance)                           AS bal_avg,
           STDDEV_SAMP(s.closing_balance)                   AS bal_sd,
           MAX(s.closing_balance / NULLIF(s.stmt_limit, 0)) AS util_peak,
           SUM(s.payments_received)                         AS paid,
           SUM(s.opening_balance)                           AS billed,
           SUM(s.fees_charged + s.interest_charged)         AS finance_cost,
           MAX(s.days_past_due)                             AS dpd_max,
           COUNT(*) FILTER (WHERE s.payments_received < s.minimum_due) AS n_short
    FROM risk.observation o
    JOIN cards.statement s
      ON s.account_id = o.account_id
     AND s.statement_date >  o.obs_date - INTERVAL '6 months'
     AND s.statement_date <= o.obs_date
    GROUP BY 1, 2
),
txn AS (
    SELECT o.account_id,
           o.obs_date,
           COUNT(*)                                                      AS n_txn,
           SUM(t.txn_amount) / 100.0                                     AS spend,
           SUM(t.txn_amount) FILTER (WHERE t.txn_type = 'CASH')          AS cash,
           SUM(t.txn_amount) FILTER (WHERE t.mcc = '7995') / 100.0       AS gambling,
           COUNT(DISTINCT t.mcc)                                         AS n_mcc,
           MAX(t.posted_date)                                            AS last_posted
    FROM risk.observation o
    JOIN cards.posted_txn t
      ON t.account_id = o.account_id
     AND t.posted_date BETWEEN o.obs_date - 89 AND o.obs_date
    GROUP BY 1, 2
),
contact AS (
    SELECT o.account_id, o.obs_date, COUNT(*) AS n_calls
    FROM risk.observation o
    JOIN collections.call_log c
      ON c.account_id = o.account_id
     AND c.call_date >= o.obs_date - 180
    GROUP BY 1, 2
)
SELECT
    o.account_id,
    o.obs_date,

    -- exposure
    (o.obs_date - o.opened_date) / 30.4375                      AS months_on_book,
    o.current_balance / NULLIF(o.credit_limit, 0)               AS utilisation,
    GREATEST(o.credit_limit - o.current_balance, 0)             AS open_to_buy,
    o.credit_limit / NULLIF(o.annual_income, 0)                 AS limit_to_income,
    o.current_balance * o.apr / 100 / 12                        AS expected_monthly_interest,
    (o.current_balance + o.other_debt) / NULLIF(o.annual_income, 0) AS unsecured_debt_to_income,
    o.housing_cost / NULLIF(o.annual_income, 0)                 AS housing_share_of_income,

    -- repayment
    st.util_peak                                                AS peak_utilisation_6m,
    st.bal_sd / NULLIF(st.bal_avg, 0)                           AS balance_cv_6m,
    st.paid / NULLIF(st.billed, 0)                              AS payment_rate_6m,
    COALESCE(st.n_short, 0)                                     AS short_payments_6m,
    COALESCE(st.dpd_max, 0)                                     AS worst_dpd_6m,
    st.finance_cost / NULLIF(st.bal_avg, 0)                     AS finance_cost_ratio_6m,
    COALESCE(ct.n_calls, 0)                                     AS collection_calls,

    -- usage
    COALESCE(tx.spend, 0)                                       AS spend_90d,
    tx.spend / NULLIF(tx.n_txn, 0)                              AS avg_ticket_90d,
    COALESCE(tx.cash, 0) / NULLIF(o.credit_limit, 0)            AS cash_to_limit_90d,
    COALESCE(tx.gambling, 0) / NULLIF(tx.spend, 0)              AS gambling_share_90d,
    COALESCE(tx.n_mcc, 0)                                       AS merchant_categories_90d,
    COALESCE(o.obs_date - tx.last_posted, 90)                   AS days_since_last_txn,

    -- bureau and profile
    o.bureau_score - o.bureau_score_at_open                     AS bureau_drift,
    LN(1 + o.hard_searches)                                     AS log_searches,
    (o.months_at_address >= 36)::int
      + (o.marital_status = 'MARRIED')::int
      + o.has_autopay::int                                      AS stability_points,
    AVG(o.default_12m::numeric) OVER (PARTITION BY o.product_code) AS product_risk_level,
    o.bureau_score - AVG(o.bureau_score) OVER (PARTITION BY o.product_code, o.obs_date) AS score_vs_product,

    o.default_12m
FROM risk.observation o
LEFT JOIN stmt    st ON st.account_id = o.account_id AND st.obs_date = o.obs_date
LEFT JOIN txn     tx ON tx.account_id = o.account_id AND tx.obs_date = o.obs_date
LEFT JOIN contact ct ON ct.account_id = o.account_id AND ct.obs_date = o.obs_date;
