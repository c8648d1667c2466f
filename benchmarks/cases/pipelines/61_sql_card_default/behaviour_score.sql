-- Card behaviour scorecard, development sample (PostgreSQL 14)
-- Grain: account x month-end snapshot. Scored after close of business on snapshot_date.

DROP TABLE IF EXISTS risk.bscore_dev;

CREATE TABLE risk.bscore_dev AS
WITH stmt AS (
    SELECT a.account_id,
           a.snapshot_date,
           avg(s.statement_balance)                                AS avg_bal,
           stddev_samp(s.statement_balance)                        AS sd_bal,
           sum(s.payments_received)                                AS paid,
           sum(s.minimum_due)                                      AS due,
           sum(s.interest_charged)                                 AS interest,
           max(s.days_past_due)                                    AS worst_dpd,
           count(*) FILTER (WHERE s.days_past_due >= 30)           AS n_late,
           max(s.statement_date) FILTER (WHERE s.days_past_due > 0) AS last_late
    FROM cards.account_snapshot a
    JOIN cards.statements s
      ON s.account_id = a.account_id
     AND s.statement_date <= a.snapshot_date
     AND s.statement_date >  a.snapshot_date - INTERVAL '12 months'
    GROUP BY 1, 2
),
txn AS (
    SELECT a.account_id,
           a.snapshot_date,
           count(*) FILTER (WHERE t.txn_type = 'PURCHASE')                      AS n_purch,
           sum(t.txn_amount) FILTER (WHERE t.txn_type = 'PURCHASE') / 100.0     AS purch,
           coalesce(sum(t.txn_amount) FILTER (WHERE t.txn_type = 'CASH'), 0)    AS cash,
           count(DISTINCT t.mcc)                                                AS n_mcc,
           avg(t.mcc)                                                           AS mix,
           count(*) FILTER (WHERE t.mcc = 7995)                                 AS n_betting,
           max(t.posted_date)                                                   AS last_posted
    FROM cards.account_snapshot a
    JOIN cards.transactions t
      ON t.account_id = a.account_id
     AND t.posted_date BETWEEN a.snapshot_date - 89 AND a.snapshot_date
    GROUP BY 1, 2
)
SELECT a.account_id,
       a.snapshot_date,

       -- account
       (a.snapshot_date - a.opened_date) / 30.4375                  AS months_on_book,
       a.current_balance / nullif(a.credit_limit, 0)                AS utilisation,
       greatest(a.credit_limit - a.current_balance, 0)              AS open_to_buy,
       a.current_balance * a.purchase_apr / 100 / 12                AS est_monthly_interest,
       a.credit_limit / nullif(c.stated_income, 0)                  AS limit_to_income,
       (c.housing_status IN ('OWN', 'MORTGAGE'))::int               AS homeowner,
       CASE WHEN c.mar_stat = 'M' AND c.housing_status <> 'OTHER' THEN 2
            WHEN c.mar_stat IN ('M', 'W') THEN 1
            ELSE 0 END                                              AS stability_points,

       -- statements
       st.worst_dpd                                                 AS worst_dpd_12m,
       coalesce(st.n_late, 0)                                       AS cycles_30plus_12m,
       a.snapshot_date - st.last_late                               AS days_since_late,
       st.paid / nullif(st.due, 0)                                  AS paid_to_minimum_12m,
       st.sd_bal / nullif(st.avg_bal, 0)                            AS balance_cv_12m,
       a.current_balance - st.avg_bal                               AS balance_vs_12m_avg,
       st.interest / nullif(st.paid, 0)                             AS interest_to_payments_12m,

       -- spend
       coalesce(tx.n_purch, 0)                                      AS purchases_90d,
       tx.purch / nullif(a.credit_limit, 0)                         AS spend_to_limit_90d,
       tx.cash / nullif(a.credit_limit, 0)                          AS cash_to_limit_90d,
       tx.purch / nullif(tx.n_purch, 0)                             AS avg_ticket_90d,
       coalesce(tx.n_mcc, 0)                                        AS merchant_types_90d,
       tx.mix                                                       AS merchant_mix_90d,
       coalesce(tx.n_betting, 0)                                    AS betting_txns_90d,
       a.snapshot_date - tx.last_posted                             AS days_since_txn,

       -- bureau
       b.bureau_score                                               AS external_score,
       b.revolving_balance / nullif(b.revolving_limit, 0)           AS external_utilisation,
       (SELECT count(*)
          FROM bureau.inquiries q
         WHERE q.customer_id = a.customer_id
           AND q.inquiry_date > a.snapshot_date - INTERVAL '6 months') AS inquiries_6m,

       a.default_12m
FROM cards.account_snapshot a
JOIN cards.applications c ON c.account_id = a.account_id
LEFT JOIN stmt st ON st.account_id = a.account_id AND st.snapshot_date = a.snapshot_date
LEFT JOIN txn  tx ON tx.account_id = a.account_id AND tx.snapshot_date = a.snapshot_date
LEFT JOIN LATERAL (
    SELECT r.bureau_score, r.revolving_balance, r.revolving_limit
    FROM bureau.refreshes r
    WHERE r.customer_id = a.customer_id
      AND r.received_date <= a.snapshot_date
    ORDER BY r.received_date DESC
    LIMIT 1
) b ON true
WHERE a.snapshot_date BETWEEN DATE '2021-01-31' AND DATE '2022-12-31';
