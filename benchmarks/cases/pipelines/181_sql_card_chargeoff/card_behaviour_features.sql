-- PostgreSQL 15
-- Behavioural scorecard, consumer cards. One row per open account per month-end (obs_date).
-- Outcome: charged_off_12m

DROP TABLE IF EXISTS risk.card_behaviour_features;

CREATE TABLE risk.card_behaviour_features AS
WITH stmt AS (
    SELECT o.account_id,
           o.obs_date,
           AVG(s.statement_balance)                                AS mean_bal,
           STDDEV_SAMP(s.statement_balance)                        AS sd_bal,
           SUM(s.payment_amount)                                   AS paid,
           SUM(s.minimum_due)                                      AS min_due,
           SUM(s.fees_charged + s.interest_charged)                AS finance_cost,
           MAX(s.days_past_due)                                    AS worst_dpd,
           COUNT(*) FILTER (WHERE s.days_past_due >= 30)           AS late_cycles
    FROM risk.account_month o
    JOIN cards.statement s
      ON s.account_id = o.account_id
     AND s.statement_date >  o.obs_date - INTERVAL '6 months'
     AND s.statement_date <= o.obs_date
    GROUP BY 1, 2
),
txn AS (
    SELECT o.account_id,
           o.obs_date,
           SUM(t.amount_minor)                                            AS spend,
           SUM(t.amount_minor) FILTER (WHERE t.txn_type = 'CASH')         AS cash,
           COUNT(*)                                                       AS n,
           MAX(t.posted_date)                                             AS latest
    FROM risk.account_month o
    JOIN cards.posted_txn t
      ON t.account_id = o.account_id
     AND t.posted_date BETWEEN o.obs_date - 89 AND o.obs_date
    GROUP BY 1, 2
),
dd AS (
    SELECT o.account_id, o.obs_date, COUNT(*) AS n
    FROM risk.account_month o
    JOIN payments.returned_debit r
      ON r.account_id = o.account_id
     AND r.returned_date > o.obs_date - INTERVAL '12 months'
    GROUP BY 1, 2
)
SELECT
    o.account_id,
    o.obs_date,

    (o.obs_date - a.open_date) / 30.44                              AS months_on_book,
    o.current_balance / NULLIF(o.credit_limit, 0)                   AS utilisation,
    o.credit_limit - o.current_balance                              AS open_to_buy,
    (o.current_balance > o.credit_limit)::int                       AS is_over_limit,
    o.credit_limit / NULLIF(a.annual_income, 0)                     AS limit_to_income,
    o.current_balance * o.purchase_rate / 100 / 12                  AS est_monthly_interest,

    stmt.mean_bal / NULLIF(o.credit_limit, 0)                       AS avg_utilisation_6m,
    stmt.sd_bal / NULLIF(stmt.mean_bal, 0)                          AS balance_cv_6m,
    stmt.paid / NULLIF(stmt.min_due, 0)                             AS paid_to_minimum_6m,
    stmt.finance_cost / NULLIF(stmt.mean_bal, 0)                    AS finance_cost_ratio_6m,
    COALESCE(stmt.worst_dpd, 0)                                     AS max_dpd_6m,
    COALESCE(stmt.late_cycles, 0)                                   AS cycles_30plus_6m,

    COALESCE(txn.n, 0)                                              AS txn_count_90d,
    txn.spend / 100.0 / NULLIF(txn.n, 0)                            AS avg_ticket_gbp,
    COALESCE(txn.cash, 0)::numeric / NULLIF(txn.spend, 0)           AS cash_share_90d,
    COALESCE(txn.spend, 0) / NULLIF(o.credit_limit, 0)              AS limit_turnover_90d,
    COALESCE(o.obs_date - txn.latest, 90)                           AS days_since_txn,
    COALESCE(dd.n, 0)                                               AS returned_debits_12m,

    b.bureau_score - a.origination_score                            AS score_drift,
    b.unsecured_debt / NULLIF(a.annual_income, 0)                   AS unsecured_dti,
    b.monthly_commitments / NULLIF(a.annual_income / 12.0, 0)       AS commitment_ratio,
    LEAST(b.hard_searches_6m, 10)                                   AS searches_capped,

    CASE WHEN a.residential_status = 'OWNER' THEN 2 ELSE 0 END
      + CASE WHEN a.years_at_address >= 3 THEN 1 ELSE 0 END
      + CASE WHEN a.marital_status IN ('M', 'CP') THEN 1 ELSE 0 END AS stability_points,
    AVG(o.charged_off_12m::numeric)
        OVER (PARTITION BY a.acquisition_channel, o.obs_date)       AS channel_index,

    o.charged_off_12m
FROM risk.account_month o
JOIN cards.account a ON a.account_id = o.account_id
LEFT JOIN stmt ON stmt.account_id = o.account_id AND stmt.obs_date = o.obs_date
LEFT JOIN txn  ON txn.account_id  = o.account_id AND txn.obs_date  = o.obs_date
LEFT JOIN dd   ON dd.account_id   = o.account_id AND dd.obs_date   = o.obs_date
LEFT JOIN LATERAL (
    SELECT f.bureau_score, f.unsecured_debt, f.monthly_commitments, f.hard_searches_6m
    FROM bureau.monthly_feed f
    WHERE f.account_id = o.account_id
      AND f.received_date <= o.obs_date
    ORDER BY f.received_date DESC
    LIMIT 1
) b ON TRUE
WHERE o.obs_date BETWEEN DATE '2021-01-31' AND DATE '2023-12-31';
