-- Behavioural scorecard, revolving cards (PostgreSQL 15)
-- One row per account and observation date. Scored after close of business on obs_date.
-- Outcome: bad_12m

DROP TABLE IF EXISTS risk.card_behaviour_abt;

CREATE TABLE risk.card_behaviour_abt AS
WITH stmt AS (
    SELECT o.account_id,
           o.obs_date,
           AVG(s.closing_balance)                          AS bal_avg,
           STDDEV_SAMP(s.closing_balance)                  AS bal_sd,
           MAX(s.closing_balance / NULLIF(s.stmt_limit, 0)) AS util_max,
           SUM(s.payments_received)                        AS paid,
           SUM(s.min_payment_due)                          AS min_due,
           SUM(s.interest_charged)                         AS interest,
           SUM(s.fees_charged)                             AS fees,
           MAX(s.days_past_due)                            AS dpd_max,
           COUNT(*) FILTER (WHERE s.closing_balance > s.stmt_limit) AS n_over
    FROM risk.card_observations o
    JOIN cards.statements s
      ON s.account_id = o.account_id
     AND s.statement_date >  o.obs_date - INTERVAL '6 months'
     AND s.statement_date <= o.obs_date
    GROUP BY 1, 2
),

txn AS (
    SELECT o.account_id,
           o.obs_date,
           COUNT(*) FILTER (WHERE t.txn_type = 'PURCHASE')                       AS n_purch,
           SUM(t.txn_amount) FILTER (WHERE t.txn_type = 'PURCHASE') / 100.0      AS purch,
           SUM(t.txn_amount) FILTER (WHERE t.txn_type = 'CASH')                  AS cash,
           SUM(t.txn_amount) FILTER (WHERE t.mcc = 7995)                         AS betting,
           SUM(t.txn_amount)                                                     AS total,
           COUNT(DISTINCT t.mcc)                                                 AS n_mcc,
           MAX(t.posted_date)                                                    AS last_posted
    FROM risk.card_observations o
    JOIN cards.transactions t
      ON t.account_id = o.account_id
     AND t.posted_date BETWEEN o.obs_date - 89 AND o.obs_date
    GROUP BY 1, 2
),

dd AS (
    SELECT o.account_id, o.obs_date, COUNT(*) AS n_returned
    FROM risk.card_observations o
    JOIN cards.returned_payments r
      ON r.account_id = o.account_id
     AND r.returned_date > o.obs_date - INTERVAL '12 months'
    GROUP BY 1, 2
)

SELECT o.account_id,
       o.obs_date,

       -- exposure
       (o.obs_date - o.open_date) / 30.4375                       AS months_on_book,
       o.current_balance / NULLIF(o.credit_limit, 0)              AS utilisation,
       GREATEST(o.credit_limit - o.current_balance, 0)            AS open_to_buy,
       o.credit_limit / NULLIF(o.declared_income, 0)              AS limit_to_income,
       o.current_balance * o.purchase_apr / 100.0 / 12            AS est_monthly_interest,

       -- statements
       stmt.util_max                                              AS peak_utilisation_6m,
       o.current_balance / NULLIF(stmt.bal_avg, 0)                AS balance_vs_6m_avg,
       stmt.bal_sd / NULLIF(stmt.bal_avg, 0)                      AS balance_cv_6m,
       stmt.paid / NULLIF(stmt.min_due, 0)                        AS paid_to_minimum_6m,
       stmt.interest + stmt.fees                                  AS charges_6m,
       COALESCE(stmt.dpd_max, 0)                                  AS worst_dpd_6m,
       COALESCE(stmt.n_over, 0)                                   AS overlimit_cycles_6m,
       COALESCE(dd.n_returned, 0)                                 AS returned_payments_12m,

       -- card use
       COALESCE(txn.n_purch, 0)                                   AS purchase_count_90d,
       txn.purch / NULLIF(txn.n_purch, 0)                         AS avg_ticket_90d,
       COALESCE(txn.purch, 0) / NULLIF(o.credit_limit, 0)         AS spend_to_limit_90d,
       COALESCE(txn.cash, 0) / NULLIF(o.credit_limit, 0)          AS cash_to_limit_90d,
       COALESCE(txn.betting, 0)::numeric / NULLIF(txn.total, 0)   AS betting_share_90d,
       COALESCE(txn.n_mcc, 0)                                     AS merchant_categories_90d,
       COALESCE(o.obs_date - txn.last_posted, 90)                 AS days_inactive_capped,

       -- customer and bureau
       (CASE WHEN o.residential_status = 'OWNER' THEN 2 ELSE 0 END
        + CASE WHEN o.months_at_address >= 36 THEN 1 ELSE 0 END
        + CASE WHEN o.civil_status IN ('M', 'P') THEN 1 ELSE 0 END) AS stability_points,
       o.bureau_score - o.bureau_score_at_open                    AS bureau_score_drift,
       (o.external_debt + o.current_balance)
           / NULLIF(o.declared_income, 0)                         AS unsecured_debt_to_income,
       LN(1 + o.external_debt + o.searches_6m)                    AS credit_appetite,
       LEAST(o.searches_6m, 10)                                   AS searches_6m_capped,

       o.bad_12m
FROM risk.card_observations o
LEFT JOIN stmt USING (account_id, obs_date)
LEFT JOIN txn  USING (account_id, obs_date)
LEFT JOIN dd   USING (account_id, obs_date)
WHERE o.obs_date BETWEEN DATE '2021-01-31' AND DATE '2023-06-30';
