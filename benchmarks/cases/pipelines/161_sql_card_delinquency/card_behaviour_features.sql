-- Card behaviour score v4 (PostgreSQL 15)
-- One row per open account and month-end score_date. Scored overnight on score_date.
DROP TABLE IF EXISTS risk.card_behaviour_features;

CREATE TABLE risk.card_behaviour_features AS
WITH stmt AS (
    SELECT p.account_id, p.score_date,
           (ARRAY_AGG(s.closing_balance ORDER BY s.statement_date DESC))[1] AS last_bal,
           AVG(s.closing_balance) AS avg_bal,
           MAX(s.closing_balance) AS max_bal,
           STDDEV_SAMP(s.closing_balance) AS sd_bal,
           SUM(s.payments_received) AS paid,
           SUM(s.minimum_due) AS min_due,
           SUM(s.fees_charged + s.interest_charged) AS charges,
           MAX(s.days_past_due) AS worst_dpd,
           COUNT(*) FILTER (WHERE s.days_past_due > 0) AS n_late
    FROM risk.score_population p
    JOIN cards.statements s
      ON s.account_id = p.account_id
     AND s.statement_date >  p.score_date - INTERVAL '6 months'
     AND s.statement_date <= p.score_date
    GROUP BY 1, 2
),
auths AS (
    SELECT p.account_id, p.score_date,
           SUM(a.auth_amount) FILTER (WHERE a.approved) AS spend,
           SUM(a.auth_amount) FILTER (WHERE a.approved AND a.mcc IN ('6010', '6011')) AS cash,
           COUNT(*) FILTER (WHERE NOT a.approved) AS n_declined,
           COUNT(*) AS n_auths,
           MAX(a.auth_date) AS last_auth
    FROM risk.score_population p
    JOIN cards.authorisations a
      ON a.account_id = p.account_id
     AND a.auth_date BETWEEN p.score_date - 89 AND p.score_date
    GROUP BY 1, 2
),
calls AS (
    SELECT p.account_id, p.score_date, COUNT(*) AS n_calls
    FROM risk.score_population p
    JOIN ops.collection_calls k
      ON k.account_id = p.account_id
     AND k.call_date > p.score_date - 180
    GROUP BY 1, 2
)
SELECT
    p.account_id,
    p.score_date,

    (p.score_date - p.open_date) / 30.44                       AS months_on_book,
    LN(1 + p.credit_limit)                                     AS log_limit,
    p.credit_limit / NULLIF(p.annual_income, 0)                AS limit_to_income,
    p.autopay_enrolled::int                                    AS on_autopay,
    (p.marital_status IN ('divorced', 'separated'))::int       AS household_change,

    st.last_bal / NULLIF(p.credit_limit, 0)                    AS util_now,
    st.max_bal / NULLIF(p.credit_limit, 0)                     AS util_peak_6m,
    (st.last_bal - st.avg_bal) / NULLIF(p.credit_limit, 0)     AS util_drift,
    st.sd_bal / NULLIF(st.avg_bal, 0)                          AS balance_cv_6m,
    st.last_bal * p.purchase_apr / 100 / 12                    AS monthly_carry_usd,
    st.paid / NULLIF(st.min_due, 0)                            AS paid_over_minimum_6m,
    st.charges                                                 AS finance_charges_6m,
    COALESCE(st.worst_dpd, 0)                                  AS worst_dpd_6m,
    COALESCE(st.n_late, 0)                                     AS late_statements_6m,

    COALESCE(au.spend, 0) / 100.0                              AS spend_usd_90d,
    COALESCE(au.cash, 0)::numeric / NULLIF(au.spend, 0)        AS cash_share_90d,
    COALESCE(au.cash, 0) / NULLIF(p.cash_limit, 0)             AS cash_line_used_90d,
    au.n_declined::numeric / NULLIF(au.n_auths, 0)             AS decline_rate_90d,
    COALESCE(p.score_date - au.last_auth, 90)                  AS days_since_card_use,
    COALESCE(c.n_calls, 0)                                     AS collection_calls_180d,

    b.bureau_score                                             AS external_score,
    b.monthly_obligations * 12 / NULLIF(p.annual_income, 0)    AS debt_service_ratio,
    b.inquiries_6m + b.revolving_balance                       AS credit_appetite,
    p.score_date - b.pull_date                                 AS bureau_staleness_days,

    p.dpd90_next_12m
FROM risk.score_population p
LEFT JOIN stmt  st USING (account_id, score_date)
LEFT JOIN auths au USING (account_id, score_date)
LEFT JOIN calls c  USING (account_id, score_date)
LEFT JOIN LATERAL (
    SELECT x.bureau_score, x.monthly_obligations, x.inquiries_6m, x.revolving_balance, x.pull_date
    FROM bureau.refreshes x
    WHERE x.account_id = p.account_id AND x.pull_date <= p.score_date
    ORDER BY x.pull_date DESC
    LIMIT 1
) b ON TRUE;
