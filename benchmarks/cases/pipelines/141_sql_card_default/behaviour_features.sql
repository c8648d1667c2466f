-- Card behavioural scorecard: development sample (PostgreSQL 15)
-- One row per account per month-end observation date.

DROP TABLE IF EXISTS risk.card_behaviour_features;

CREATE TABLE risk.card_behaviour_features AS
WITH base AS (
    SELECT account_id, customer_id, obs_date, opened_date, credit_limit,
           balance, apr_pct, product_code, default_12m
    FROM risk.account_month_end
    WHERE obs_date BETWEEN DATE '2021-01-31' AND DATE '2023-06-30'
),

stmt AS (
    SELECT b.account_id,
           b.obs_date,
           AVG(s.closing_balance)                                      AS mean_bal,
           STDDEV_SAMP(s.closing_balance)                              AS sd_bal,
           SUM(s.closing_balance)                                      AS sum_bal,
           SUM(s.paid_amount)                                          AS sum_paid,
           SUM(s.fees_charged + s.interest_charged)                    AS sum_charges,
           MAX(s.days_past_due)                                        AS worst_dpd,
           COUNT(*) FILTER (WHERE s.paid_amount < s.minimum_due)       AS n_short
    FROM base b
    JOIN cards.statement s
      ON s.account_id = b.account_id
     AND s.statement_date >  b.obs_date - INTERVAL '6 months'
     AND s.statement_date <= b.obs_date
    GROUP BY 1, 2
),

txn AS (
    SELECT b.account_id,
           b.obs_date,
           COUNT(*)                                                    AS n_txn,
           SUM(t.txn_amount) / 100.0                                   AS spend,
           SUM(t.txn_amount) FILTER (WHERE t.txn_type = 'CASH') / 100.0 AS cash,
           MAX(t.txn_amount)                                           AS biggest,
           MAX(t.posted_date)                                          AS last_posted
    FROM base b
    JOIN cards.posted_txn t
      ON t.account_id = b.account_id
     AND t.posted_date >  b.obs_date - 90
     AND t.posted_date <= b.obs_date
    GROUP BY 1, 2
),

dd AS (
    SELECT b.account_id, b.obs_date, COUNT(*) AS n_returned
    FROM base b
    JOIN cards.returned_debit r
      ON r.account_id = b.account_id
     AND r.returned_date >= b.obs_date - INTERVAL '6 months'
    GROUP BY 1, 2
)

SELECT
    b.account_id,
    b.obs_date,

    -- exposure
    (b.obs_date - b.opened_date) / 30.44                       AS months_on_book,
    b.balance / NULLIF(b.credit_limit, 0)                      AS utilisation,
    GREATEST(b.credit_limit - b.balance, 0)                    AS open_to_buy,
    CASE WHEN b.balance > b.credit_limit THEN 1 ELSE 0 END     AS over_limit_flag,
    b.balance * b.apr_pct / 100 / 12                           AS monthly_interest_est,
    AVG(b.default_12m) OVER (PARTITION BY b.product_code)      AS product_risk_level,

    -- repayment
    s.mean_bal / NULLIF(b.credit_limit, 0)                     AS avg_utilisation_6m,
    s.sd_bal / NULLIF(s.mean_bal, 0)                           AS balance_cv_6m,
    s.sum_paid / NULLIF(s.sum_bal, 0)                          AS payment_rate_6m,
    s.sum_charges                                              AS charges_6m,
    COALESCE(s.worst_dpd, 0)                                   AS max_dpd_6m,
    COALESCE(s.n_short, 0)                                     AS short_payments_6m,
    COALESCE(d.n_returned, 0)                                  AS returned_debits_6m,

    -- spend
    COALESCE(t.n_txn, 0)                                       AS txn_count_90d,
    t.spend / NULLIF(b.credit_limit, 0)                        AS spend_to_limit_90d,
    COALESCE(t.cash, 0) / NULLIF(t.spend, 0)                   AS cash_share_90d,
    t.biggest / NULLIF(b.credit_limit, 0)                      AS largest_txn_to_limit,
    COALESCE(b.obs_date - t.last_posted, 90)                   AS days_since_last_txn,

    -- customer and bureau
    LN(1 + c.declared_income)                                  AS log_income,
    (b.balance + u.external_debt) / NULLIF(c.declared_income, 0) AS unsecured_debt_to_income,
    u.external_repayments * 12 / NULLIF(c.declared_income, 0)  AS repayment_burden,
    u.hard_searches_6m / GREATEST(u.open_tradelines, 1.0)      AS searches_per_tradeline,
    CASE WHEN c.housing_status = 'OWNER' THEN 1 ELSE 0 END     AS homeowner_flag,
    CASE WHEN c.civil_status IN ('M', 'CP') AND c.years_at_address >= 3 THEN 2
         WHEN c.years_at_address >= 3 THEN 1
         ELSE 0 END                                            AS stability_band,

    b.default_12m
FROM base b
JOIN cards.application c       ON c.account_id = b.account_id
LEFT JOIN risk.bureau_month_end u ON u.customer_id = b.customer_id AND u.obs_date = b.obs_date
LEFT JOIN stmt s               ON s.account_id = b.account_id AND s.obs_date = b.obs_date
LEFT JOIN txn t                ON t.account_id = b.account_id AND t.obs_date = b.obs_date
LEFT JOIN dd d                 ON d.account_id = b.account_id AND d.obs_date = b.obs_date;
