-- Card behaviour scorecard, modelling base (PostgreSQL 15)
-- One row per open account and month-end obs_date. Scored after close of business on obs_date.
-- Outcome: bad_12m

DROP TABLE IF EXISTS risk.bscore_base;

CREATE TABLE risk.bscore_base AS
WITH stmt AS (
    SELECT o.account_id,
           o.obs_date,
           AVG(s.closing_balance)                                 AS bal_avg,
           MAX(s.closing_balance / NULLIF(s.statement_limit, 0))  AS util_max,
           SUM(s.payments_received)                               AS paid,
           SUM(s.opening_balance)                                 AS billed,
           SUM(s.interest_charged + s.fees_charged)               AS charges,
           COUNT(*) FILTER (WHERE s.days_past_due > 0)            AS late_cycles,
           MAX(s.days_past_due)                                   AS dpd_max
    FROM risk.observations o
    JOIN cards.statements s
      ON s.account_id = o.account_id
     AND s.statement_date >  o.obs_date - INTERVAL '6 months'
     AND s.statement_date <= o.obs_date
    GROUP BY 1, 2
),
txn AS (
    SELECT o.account_id,
           o.obs_date,
           COUNT(*) FILTER (WHERE t.txn_type = 'PURCHASE')             AS n_purch,
           SUM(t.txn_amount) FILTER (WHERE t.txn_type = 'PURCHASE')    AS purch_amt,
           SUM(t.txn_amount) FILTER (WHERE t.txn_type = 'CASH')        AS cash_amt,
           SUM(t.txn_amount)                                           AS all_amt,
           COUNT(DISTINCT t.mcc)                                       AS n_mcc
    FROM risk.observations o
    JOIN cards.transactions t
      ON t.account_id = o.account_id
     AND t.posted_date BETWEEN o.obs_date - 89 AND o.obs_date
    GROUP BY 1, 2
),
dd AS (
    SELECT o.account_id, o.obs_date, COUNT(*) AS n_returned
    FROM risk.observations o
    JOIN cards.returned_payments r
      ON r.account_id = o.account_id
     AND r.returned_date > o.obs_date - INTERVAL '12 months'
    GROUP BY 1, 2
)
SELECT
    o.account_id,
    o.obs_date,

    (o.obs_date - a.open_date) / 30.4375                           AS months_on_book,
    o.current_balance / NULLIF(o.credit_limit, 0)                  AS utilisation,
    GREATEST(o.credit_limit - o.current_balance, 0)                AS open_to_buy,
    (o.current_balance > o.credit_limit)::int                      AS over_limit,
    o.credit_limit / NULLIF(a.declared_income, 0)                  AS limit_to_income,
    o.current_balance * o.purchase_apr / 100 / 12                  AS monthly_interest_est,

    stmt.bal_avg                                                   AS avg_balance_6m,
    stmt.util_max                                                  AS peak_utilisation_6m,
    o.current_balance / NULLIF(stmt.bal_avg, 0)                    AS balance_vs_6m_avg,
    stmt.paid / NULLIF(stmt.billed, 0)                             AS payment_rate_6m,
    stmt.charges                                                   AS finance_charges_6m,
    COALESCE(stmt.late_cycles, 0)                                  AS late_cycles_6m,
    stmt.dpd_max                                                   AS worst_dpd_6m,
    COALESCE(dd.n_returned, 0)                                     AS returned_payments_12m,

    COALESCE(txn.n_purch, 0)                                       AS purchases_90d,
    txn.purch_amt / 100.0 / NULLIF(txn.n_purch, 0)                 AS avg_ticket_90d,
    COALESCE(txn.cash_amt, 0)::numeric / NULLIF(txn.all_amt, 0)    AS cash_share_90d,
    COALESCE(txn.cash_amt, 0) / NULLIF(o.credit_limit, 0)          AS cash_to_limit_90d,
    COALESCE(txn.n_mcc, 0)                                         AS merchant_categories_90d,

    b.bureau_score                                                 AS bureau_score_latest,
    b.bureau_score - a.score_at_opening                            AS bureau_score_drift,
    b.hard_searches                                                AS searches_6m,
    b.unsecured_debt / NULLIF(a.declared_income, 0)                AS unsecured_debt_to_income,
    b.credit_commitments / NULLIF(a.declared_income, 0)            AS debt_service_ratio,

    CASE WHEN a.residential_status = 'OWNER' THEN 1 ELSE 0 END     AS homeowner,
    CASE WHEN a.residential_status = 'OWNER' THEN 2 ELSE 0 END
      + CASE WHEN a.employment_type = 'PERM' THEN 2 ELSE 0 END
      + CASE WHEN a.mar_cd IN ('M', 'C') THEN 1 ELSE 0 END         AS stability_points,

    o.bad_12m
FROM risk.observations o
JOIN cards.accounts a ON a.account_id = o.account_id
LEFT JOIN stmt ON stmt.account_id = o.account_id AND stmt.obs_date = o.obs_date
LEFT JOIN txn  ON txn.account_id  = o.account_id AND txn.obs_date  = o.obs_date
LEFT JOIN dd   ON dd.account_id   = o.account_id AND dd.obs_date   = o.obs_date
LEFT JOIN LATERAL (
    SELECT x.bureau_score, x.hard_searches, x.unsecured_debt, x.credit_commitments
    FROM bureau.monthly_feed x
    WHERE x.account_id = o.account_id
      AND x.feed_date <= o.obs_date
    ORDER BY x.feed_date DESC
    LIMIT 1
) b ON TRUE;
