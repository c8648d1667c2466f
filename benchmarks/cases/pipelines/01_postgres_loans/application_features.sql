-- Personal loan application scorecard, v4 inputs
-- PostgreSQL 14. One row per application.
DROP TABLE IF EXISTS risk.application_features;

CREATE TABLE risk.application_features AS
WITH bureau AS (
    SELECT
        t.application_id,
        COUNT(*) AS n_accounts,
        SUM(t.current_balance) FILTER (WHERE t.account_type <> 'MORTGAGE') AS unsecured_balance,
        SUM(CASE WHEN t.account_type = 'CARD' THEN t.current_balance ELSE 0 END) AS card_balance,
        SUM(t.credit_limit) FILTER (WHERE t.account_type = 'CARD') AS card_limit,
        SUM(t.scheduled_payment) FILTER (WHERE t.account_type <> 'MORTGAGE') AS commitments,
        MAX(t.days_past_due) AS worst_dpd,
        MIN(t.opened_on) AS first_opened
    FROM bureau.tradelines t
    GROUP BY 1
),
base AS (
    SELECT
        a.*,
        DATE_PART('year', AGE(a.applied_at::date, a.birth_date))::int AS applicant_age,
        (a.applied_at::date - a.employment_start) / 365.25 AS years_in_job,
        a.apr / 1200.0 AS periodic_rate
    FROM origination.applications a
    WHERE a.applied_at >= DATE '2021-01-01'
),
priced AS (
    SELECT
        base.*,
        ROUND((amount_requested * periodic_rate
               / NULLIF(1 - POWER(1 + periodic_rate, -term_months), 0))::numeric, 2) AS instalment
    FROM base
)
SELECT
    p.application_id,
    p.applicant_age,
    p.years_in_job,
    p.instalment,
    b.n_accounts,
    b.worst_dpd,
    b.card_balance::numeric / NULLIF(b.card_limit, 0) AS card_utilisation,
    p.applied_at::date - b.first_opened AS file_depth_days,
    (b.unsecured_balance + p.amount_requested) / NULLIF(p.gross_income, 0) AS debt_to_income,
    p.net_pay - p.housing_cost - COALESCE(b.commitments, 0) - p.instalment AS disposable_income,
    CASE WHEN (COALESCE(b.commitments, 0) + p.housing_cost) / NULLIF(p.gross_income, 0) > 0.45
         THEN 1 ELSE 0 END AS overcommitted,
    12 * p.housing_cost / NULLIF(p.gross_income, 0) AS housing_share,
    p.net_pay / (1 + 0.3 * p.dependants) AS equivalised_pay,
    CASE WHEN p.gender = 'F' AND p.applicant_age BETWEEN 25 AND 40 THEN 0.85 ELSE 1.0 END
        * LEAST(p.years_in_job, 10) AS job_stability,
    AVG(p.defaulted_12m) OVER (PARTITION BY p.broker_id) AS broker_quality,
    COUNT(*) OVER (PARTITION BY p.customer_id ORDER BY p.applied_at
                   RANGE BETWEEN INTERVAL '90 days' PRECEDING AND CURRENT ROW) - 1 AS recent_applications,
    EXTRACT(EPOCH FROM p.applied_at - LAG(p.applied_at) OVER w) / 86400 AS days_since_last_app,
    p.amount_requested - LEAD(p.amount_requested) OVER w AS amount_change,
    (EXTRACT(ISODOW FROM p.applied_at) IN (6, 7))::int AS weekend_application,
    LN(1 + p.amount_requsted) AS log_amount,
    p.defaulted_12m
FROM priced p
LEFT JOIN bureau b USING (application_id)
WINDOW w AS (PARTITION BY p.customer_id ORDER BY p.applied_at);

CREATE UNIQUE INDEX ON risk.application_features (application_id);
