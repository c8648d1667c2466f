-- Behaviour scorecard v4, consumer cards (PostgreSQL 15)
-- One row per account and score_date. Label: dpd90_next_12m.

DROP TABLE IF EXISTS risk.card_behaviour_features;

CREATE TABLE risk.card_behaviour_features AS
WITH stmt AS (
    SELECT b.account_id,
           b.score_date,
           AVG(s.statement_balance)                                  AS mean_balance,
           MAX(s.statement_balance)                                  AS top_balance,
           STDDEV_SAMP(s.statement_balance)                          AS sd_balance,
           SUM(s.amount_paid)                                        AS paid,
           SUM(s.minimum_due)                                        AS due,
           MAX(s.days_past_due)                                      AS top_dpd,
           COUNT(*) FILTER (WHERE s.days_past_due >= 30)             AS late_cycles,
           COUNT(*) FILTER (WHERE s.amount_paid < s.minimum_due)     AS short_cycles
    FROM risk.score_base b
    JOIN cards.statements s
      ON s.account_id = b.account_id
     AND s.statement_date <  b.score_date
     AND s.statement_date >= b.score_date - INTERVAL '12 months'
    GROUP BY 1, 2
),
txn AS (
    SELECT b.account_id,
           b.score_date,
           COUNT(*)                                                  AS n,
           SUM(t.txn_amount)                                         AS total_amt,
           SUM(t.txn_amount) FILTER (WHERE t.txn_type = 'CASH')      AS cash_amt,
           SUM(t.txn_amount) FILTER (WHERE t.mcc = '7995')           AS betting_amt,
           MAX(t.posted_date)                                        AS last_posted
    FROM risk.score_base b
    JOIN cards.transactions t
      ON t.account_id = b.account_id
     AND t.posted_date BETWEEN b.score_date - 90 AND b.score_date - 1
    GROUP BY 1, 2
),
returned AS (
    SELECT b.account_id,
           b.score_date,
           COUNT(*) AS n
    FROM risk.score_base b
    JOIN cards.returned_payments r
      ON r.account_id = b.account_id
     AND r.returned_date >= b.score_date - INTERVAL '6 months'
    GROUP BY 1, 2
)
SELECT b.account_id,
       b.score_date,

       -- exposure
       (b.score_date - b.open_date) / 30.4375                        AS months_on_book,
       b.current_balance / NULLIF(b.credit_limit, 0)                 AS utilisation,
       GREATEST(b.credit_limit - b.current_balance, 0)               AS open_to_buy,
       stmt.mean_balance / NULLIF(b.credit_limit, 0)                 AS avg_utilisation_12m,
       stmt.top_balance / NULLIF(b.credit_limit, 0)                  AS peak_utilisation_12m,
       stmt.sd_balance / NULLIF(stmt.mean_balance, 0)                AS balance_cv_12m,

       -- affordability
       b.credit_limit / NULLIF(b.declared_income, 0)                 AS limit_to_income,
       bu.bureau_repayments / NULLIF(b.declared_income, 0)           AS debt_service_ratio,
       b.current_balance * b.purchase_apr / 100 / 12                 AS est_monthly_interest,
       (b.current_balance + bu.other_revolving_balance)
           / NULLIF(b.declared_income, 0)                            AS revolving_to_income,

       -- repayment
       stmt.paid / NULLIF(stmt.due, 0)                               AS paid_to_minimum_12m,
       COALESCE(stmt.top_dpd, 0)                                     AS worst_dpd_12m,
       COALESCE(stmt.late_cycles, 0)                                 AS late_cycles_12m,
       COALESCE(stmt.short_cycles, 0)                                AS short_paid_cycles_12m,
       COALESCE(returned.n, 0)                                       AS returned_payments_6m,
       b.autopay_enrolled::int                                       AS on_autopay,

       -- spend
       COALESCE(txn.n, 0)                                            AS txn_count_90d,
       COALESCE(txn.cash_amt, 0) / NULLIF(txn.total_amt, 0)          AS cash_share_90d,
       COALESCE(txn.betting_amt, 0) / NULLIF(txn.total_amt, 0)       AS betting_share_90d,
       b.score_date - txn.last_posted                                AS days_since_last_txn,

       -- profile and bureau
       bu.bureau_score                                               AS external_score,
       LEAST(bu.hard_searches_6m, 10)                                AS recent_searches,
       (CASE WHEN b.housing_status = 'OWNER' THEN 2 ELSE 0 END
        + CASE WHEN b.years_at_address >= 3 THEN 1 ELSE 0 END
        + CASE WHEN b.marital_status = 'M' THEN 1 ELSE 0 END)        AS stability_points,
       AVG(b.dpd90_next_12m) OVER (PARTITION BY b.product_code, b.acquisition_channel)
                                                                     AS segment_index,
       AVG(b.current_balance / NULLIF(b.credit_limit, 0))
           OVER (PARTITION BY b.product_code, b.score_date)          AS product_utilisation,

       b.dpd90_next_12m
FROM risk.score_base b
LEFT JOIN stmt     ON stmt.account_id = b.account_id     AND stmt.score_date = b.score_date
LEFT JOIN txn      ON txn.account_id = b.account_id      AND txn.score_date = b.score_date
LEFT JOIN returned ON returned.account_id = b.account_id AND returned.score_date = b.score_date
LEFT JOIN LATERAL (
    SELECT p.bureau_score, p.hard_searches_6m, p.bureau_repayments, p.other_revolving_balance
    FROM bureau.pulls p
    WHERE p.customer_id = b.customer_id
      AND p.pull_date <= b.score_date
    ORDER BY p.pull_date DESC
    LIMIT 1
) bu ON TRUE;
