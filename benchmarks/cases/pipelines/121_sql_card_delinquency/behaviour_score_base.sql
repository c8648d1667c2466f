-- Card behaviour score: modelling base (PostgreSQL 14)
-- One row per account per month end, scored after close of business on obs_date.
-- Outcome: 90+ days past due in the following 12 months.

DROP TABLE IF EXISTS risk_dev.bscore_base;

CREATE TABLE risk_dev.bscore_base AS
WITH stmt AS (
    SELECT o.account_id,
           o.obs_date,
           AVG(s.closing_balance)                                         AS bal_avg,
           MAX(s.closing_balance / NULLIF(s.statement_limit, 0))          AS util_max,
           MAX(s.days_past_due)                                           AS dpd_max,
           COUNT(*) FILTER (WHERE s.closing_balance > s.statement_limit)  AS n_overlimit,
           SUM(s.payments_received)                                       AS paid,
           SUM(s.minimum_due)                                             AS min_due,
           SUM(s.interest_charged + s.fees_charged)                       AS charges
    FROM risk.observation o
    JOIN cards.statement s
      ON s.account_id = o.account_id
     AND s.statement_date >  o.obs_date - INTERVAL '6 months'
     AND s.statement_date <= o.obs_date
    GROUP BY o.account_id, o.obs_date
),
txn AS (
    SELECT o.account_id,
           o.obs_date,
           COUNT(*) FILTER (WHERE t.txn_type = 'PURCHASE')                AS n_purchases,
           SUM(t.billed_amount) FILTER (WHERE t.txn_type = 'PURCHASE')    AS purchases,
           SUM(t.billed_amount) FILTER (WHERE t.txn_type = 'CASH')        AS cash,
           SUM(t.billed_amount) FILTER (WHERE t.mcc = '7995')             AS gambling,
           SUM(t.billed_amount)                                           AS debits
    FROM risk.observation o
    JOIN cards.posted_debit t
      ON t.account_id = o.account_id
     AND t.posted_date >  o.obs_date - 90
     AND t.posted_date <= o.obs_date
    GROUP BY o.account_id, o.obs_date
),
dd AS (
    SELECT o.account_id,
           o.obs_date,
           COUNT(*) AS n_returned
    FROM risk.observation o
    JOIN cards.returned_payment r
      ON r.account_id = o.account_id
     AND r.returned_date > o.obs_date - INTERVAL '12 months'
    GROUP BY o.account_id, o.obs_date
)
SELECT o.account_id,
       o.obs_date,

       -- account
       (o.obs_date - a.opened_date) / 30.44                          AS months_on_book,
       o.current_balance / NULLIF(o.credit_limit, 0)                 AS utilisation,
       GREATEST(o.credit_limit - o.current_balance, 0)               AS open_to_buy,
       o.credit_limit / NULLIF(a.opening_limit, 0)                   AS limit_growth,
       o.credit_limit / NULLIF(a.declared_income, 0)                 AS limit_to_income,
       o.current_balance * o.purchase_apr / 12                       AS est_monthly_interest_gbp,
       CASE WHEN o.autopay_type IN ('MIN', 'FULL') THEN 1 ELSE 0 END AS has_autopay,
       CASE WHEN a.marital_status IN ('DIVORCED', 'SEPARATED')
            THEN 1 ELSE 0 END                                        AS household_change_ind,

       -- statements
       stmt.util_max                                                 AS max_utilisation_6m,
       stmt.dpd_max                                                  AS worst_dpd_6m,
       COALESCE(stmt.n_overlimit, 0)                                 AS overlimit_cycles_6m,
       stmt.paid / NULLIF(stmt.min_due, 0)                           AS paid_to_min_due_6m,
       o.current_balance - stmt.bal_avg                              AS balance_vs_6m_avg,
       stmt.charges / NULLIF(stmt.bal_avg, 0)                        AS charges_to_balance_6m,
       COALESCE(dd.n_returned, 0)                                    AS returned_payments_12m,

       -- spend
       COALESCE(txn.n_purchases, 0)                                  AS purchase_count_90d,
       txn.purchases / NULLIF(txn.n_purchases, 0)                    AS avg_ticket_90d,
       COALESCE(txn.cash, 0) / NULLIF(txn.debits, 0)                 AS cash_share_90d,
       COALESCE(txn.gambling, 0) / NULLIF(txn.debits, 0)             AS gambling_share_90d,

       -- bureau
       b.bureau_score                                                AS external_score,
       b.hard_searches_6m                                            AS recent_searches,
       b.other_unsecured_balance + o.current_balance                 AS total_unsecured_debt,
       b.monthly_commitments / NULLIF(a.declared_income / 12.0, 0)   AS debt_service_ratio,
       b.other_revolving_limit + b.open_tradelines                   AS external_credit_capacity,
       LN(1 + GREATEST(b.mortgage_balance, 0))                       AS log_mortgage_balance,

       o.bad_12m
FROM risk.observation o
JOIN cards.account a ON a.account_id = o.account_id
LEFT JOIN stmt ON stmt.account_id = o.account_id AND stmt.obs_date = o.obs_date
LEFT JOIN txn  ON txn.account_id  = o.account_id AND txn.obs_date  = o.obs_date
LEFT JOIN dd   ON dd.account_id   = o.account_id AND dd.obs_date   = o.obs_date
LEFT JOIN LATERAL (
    SELECT f.bureau_score, f.hard_searches_6m, f.other_unsecured_balance,
           f.monthly_commitments, f.other_revolving_limit, f.open_tradelines,
           f.mortgage_balance
    FROM bureau.monthly_feed f
    WHERE f.account_id = o.account_id
      AND f.feed_date <= o.obs_date
    ORDER BY f.feed_date DESC
    LIMIT 1
) b ON TRUE
WHERE o.obs_date BETWEEN DATE '2021-01-31' AND DATE '2023-12-31';
