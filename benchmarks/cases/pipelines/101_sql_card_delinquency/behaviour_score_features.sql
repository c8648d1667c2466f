-- Card behaviour scorecard: modelling table (PostgreSQL 15)
-- One row per open account per month end. Accounts are scored at close of business on obs_date.
-- Outcome: bad_12m

DROP TABLE IF EXISTS risk.bscore_model_base;

CREATE TABLE risk.bscore_model_base AS
WITH stmt AS (
    SELECT o.account_id,
           o.obs_date,
           AVG(s.closing_balance)                                          AS avg_bal,
           MAX(s.closing_balance / NULLIF(s.statement_limit, 0))           AS peak_util,
           SUM(s.payments_received)                                        AS paid,
           SUM(s.opening_balance)                                          AS billed,
           SUM(s.interest_charged)                                         AS interest,
           SUM(s.fees_charged)                                             AS fees,
           MAX(s.days_past_due)                                            AS worst_dpd,
           COUNT(*) FILTER (WHERE s.closing_balance > s.statement_limit)   AS n_over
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
           COUNT(*) FILTER (WHERE t.txn_type = 'PURCHASE')                 AS n_purch,
           SUM(t.txn_amount) FILTER (WHERE t.txn_type = 'PURCHASE') / 100.0 AS purch,
           SUM(t.txn_amount) FILTER (WHERE t.txn_type = 'CASH')            AS cash,
           COUNT(*) FILTER (WHERE t.txn_type = 'CASH')                     AS n_cash,
           MAX(t.posted_date) FILTER (WHERE t.txn_type = 'PURCHASE')       AS last_purch
    FROM risk.observations o
    JOIN cards.transactions t
      ON t.account_id = o.account_id
     AND t.posted_date BETWEEN o.obs_date - 89 AND o.obs_date
    GROUP BY 1, 2
),

dd AS (
    SELECT o.account_id, o.obs_date, COUNT(*) AS n_returned
    FROM risk.observations o
    JOIN cards.returned_debits r
      ON r.account_id = o.account_id
     AND r.returned_date > o.obs_date - INTERVAL '12 months'
    GROUP BY 1, 2
)

SELECT o.account_id,
       o.obs_date,

       -- account
       (o.obs_date - a.opened_date) / 30.4375                      AS months_on_book,
       LN(1 + o.credit_limit)                                      AS log_limit,
       o.current_balance / NULLIF(o.credit_limit, 0)               AS utilisation,
       o.credit_limit - o.current_balance                          AS open_to_buy,
       o.credit_limit / NULLIF(a.declared_income, 0)               AS limit_to_income,
       o.current_balance * o.purchase_apr / 100 / 12               AS est_monthly_interest,
       CASE WHEN a.residential_status = 'OWNER' THEN 2
            WHEN a.marital_status IN ('M', 'CP') THEN 1
            ELSE 0 END                                             AS stability_band,

       -- statements
       stmt.avg_bal                                                AS avg_balance_6m,
       stmt.peak_util                                              AS peak_utilisation_6m,
       stmt.paid / NULLIF(stmt.billed, 0)                          AS payment_rate_6m,
       stmt.interest + stmt.fees                                   AS finance_charges_6m,
       stmt.worst_dpd                                              AS worst_dpd_6m,
       COALESCE(stmt.n_over, 0)                                    AS overlimit_cycles_6m,
       COALESCE(dd.n_returned, 0)                                  AS returned_debits_12m,

       -- card use
       COALESCE(txn.n_purch, 0)                                    AS purchases_90d,
       txn.purch / NULLIF(txn.n_purch, 0)                          AS avg_ticket_90d,
       COALESCE(txn.purch, 0) / NULLIF(o.credit_limit, 0)          AS spend_to_limit_90d,
       COALESCE(txn.n_cash, 0)                                     AS cash_withdrawals_90d,
       COALESCE(txn.cash, 0) / NULLIF(o.credit_limit, 0)           AS cash_to_limit_90d,
       COALESCE(o.obs_date - txn.last_purch, 90)                   AS days_since_purchase,

       -- bureau
       b.bureau_score                                              AS external_score,
       b.hard_searches_6m                                          AS recent_searches,
       (b.other_unsecured_debt + o.current_balance)
           / NULLIF(a.declared_income, 0)                          AS unsecured_debt_to_income,
       b.monthly_commitments / NULLIF(a.declared_income, 0)        AS debt_service_ratio,
       b.other_unsecured_debt / NULLIF(b.other_open_accounts, 0)   AS debt_per_other_account,

       o.bad_12m
FROM risk.observations o
JOIN cards.applications a USING (account_id)
LEFT JOIN stmt USING (account_id, obs_date)
LEFT JOIN txn  USING (account_id, obs_date)
LEFT JOIN dd   USING (account_id, obs_date)
LEFT JOIN LATERAL (
    SELECT p.bureau_score, p.hard_searches_6m, p.other_unsecured_debt,
           p.monthly_commitments, p.other_open_accounts
    FROM bureau.pulls p
    WHERE p.account_id = o.account_id
      AND p.pull_date <= o.obs_date
    ORDER BY p.pull_date DESC
    LIMIT 1
) b ON TRUE
WHERE o.obs_date BETWEEN DATE '2021-01-31' AND DATE '2023-06-30';
