-- Behavioural scorecard, revolving cards. PostgreSQL 14.
-- One row per account per month-end observation. Scored on the night of obs_date.

DROP TABLE IF EXISTS risk.card_behaviour_features;

CREATE TABLE risk.card_behaviour_features AS
WITH stmt AS (
    SELECT o.account_id,
           o.obs_date,
           AVG(s.closing_balance)                                    AS mean_bal,
           STDDEV_SAMP(s.closing_balance)                            AS sd_bal,
           MAX(s.closing_balance / NULLIF(s.statement_limit, 0))     AS peak_util,
           SUM(s.payments_received)                                  AS paid,
           SUM(s.opening_balance)                                    AS billed,
           SUM(s.interest_charged + s.fees_charged)                  AS charges,
           MAX(s.days_past_due)                                      AS worst_dpd,
           COUNT(*) FILTER (WHERE s.payments_received < s.min_due)   AS n_short,
           COUNT(*) FILTER (WHERE s.closing_balance > s.statement_limit) AS n_over
    FROM risk.observations o
    JOIN cards.statements s
      ON s.account_id = o.account_id
     AND s.statement_date <= o.obs_date
     AND s.statement_date >  o.obs_date - INTERVAL '6 months'
    GROUP BY 1, 2
),

txn AS (
    SELECT o.account_id,
           o.obs_date,
           COUNT(*)                                                          AS n_txn,
           SUM(t.txn_amount_cents) / 100.0                                   AS spend,
           SUM(t.txn_amount_cents) FILTER (WHERE t.posted_date > o.obs_date - 30) / 100.0 AS spend_recent,
           SUM(t.txn_amount_cents) FILTER (WHERE t.txn_type = 'CASH')        AS cash,
           SUM(t.txn_amount_cents) FILTER (WHERE t.mcc = 7995) / 100.0       AS gambling,
           COUNT(DISTINCT t.mcc)                                             AS n_mcc,
           AVG(t.mcc)                                                        AS mix,
           MAX(t.posted_date)                                                AS last_posted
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
     AND r.returned_date >= o.obs_date - INTERVAL '12 months'
    GROUP BY 1, 2
)

SELECT o.account_id,
       o.obs_date,

       -- account
       (o.obs_date - a.opened_date) / 30.44                          AS months_on_book,
       LN(1 + o.credit_limit)                                        AS log_limit,
       o.current_balance / NULLIF(o.credit_limit, 0)                 AS utilisation,
       GREATEST(o.credit_limit - o.current_balance, 0)               AS open_to_buy,
       o.credit_limit / NULLIF(a.initial_limit, 0)                   AS limit_growth,
       o.current_balance / NULLIF(a.annual_income / 12.0, 0)         AS balance_in_months_income,
       o.current_balance * o.purchase_apr / 100.0 / 12               AS est_monthly_interest,
       CASE WHEN a.housing_status = 'OWN' AND a.marital_status = 'M' THEN 2
            WHEN a.housing_status = 'OWN' THEN 1
            ELSE 0 END                                               AS stability_tier,
       AVG(o.default_12m::numeric) OVER (PARTITION BY a.product_code, a.acquisition_channel)
                                                                     AS segment_index,

       -- statements
       st.peak_util                                                  AS max_utilisation_6m,
       st.sd_bal / NULLIF(st.mean_bal, 0)                            AS balance_cv_6m,
       st.paid / NULLIF(st.billed, 0)                                AS payment_rate_6m,
       st.charges / NULLIF(st.mean_bal, 0)                           AS charges_to_balance_6m,
       COALESCE(st.worst_dpd, 0)                                     AS max_dpd_6m,
       COALESCE(st.n_short, 0)                                       AS short_payments_6m,
       COALESCE(st.n_over, 0)                                        AS overlimit_cycles_6m,
       COALESCE(dd.n_returned, 0)                                    AS returned_payments_12m,

       -- spend
       COALESCE(tx.n_txn, 0)                                         AS txn_count_90d,
       tx.spend / NULLIF(tx.n_txn, 0)                                AS avg_ticket_90d,
       COALESCE(tx.spend_recent, 0) / NULLIF(tx.spend / 3, 0)        AS spend_acceleration,
       COALESCE(tx.cash, 0) / NULLIF(o.credit_limit, 0)              AS cash_share_of_limit_90d,
       COALESCE(tx.gambling, 0) / NULLIF(tx.spend, 0)                AS gambling_share_90d,
       COALESCE(tx.n_mcc, 0)                                         AS merchant_categories_90d,
       tx.mix                                                        AS merchant_mix_90d,
       COALESCE(o.obs_date - tx.last_posted, 90)                     AS days_since_last_txn,

       -- bureau
       b.bureau_score - a.origination_score                          AS score_drift,
       b.hard_searches_6m                                            AS bureau_searches_6m,
       b.external_debt / NULLIF(a.annual_income, 0)                  AS external_debt_to_income,

       o.default_12m
FROM risk.observations o
JOIN cards.accounts a ON a.account_id = o.account_id
LEFT JOIN stmt st ON st.account_id = o.account_id AND st.obs_date = o.obs_date
LEFT JOIN txn  tx ON tx.account_id = o.account_id AND tx.obs_date = o.obs_date
LEFT JOIN dd      ON dd.account_id = o.account_id AND dd.obs_date = o.obs_date
LEFT JOIN LATERAL (
    SELECT p.bureau_score, p.hard_searches_6m, p.external_debt
    FROM bureau.pulls p
    WHERE p.account_id = o.account_id
      AND p.pull_date <= o.obs_date
    ORDER BY p.pull_date DESC
    LIMIT 1
) b ON TRUE;
