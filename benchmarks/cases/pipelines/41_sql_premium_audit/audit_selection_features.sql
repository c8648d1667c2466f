-- Workers' compensation: which expiring policies should get a physical audit?
-- PostgreSQL 15. One row per policy term, scored on the expiry date.

DROP TABLE IF EXISTS analytics.audit_selection_features;

CREATE TABLE analytics.audit_selection_features AS
WITH term_claims AS (
    SELECT p.policy_id,
           count(c.claim_id)                                             AS n_claims,
           count(c.claim_id) FILTER (WHERE c.lost_time_at_intake)        AS n_lost_time,
           count(c.claim_id) FILTER (WHERE c.claim_class_code <> p.governing_class_code) AS n_other_class,
           coalesce(sum(c.opening_reserve), 0)                           AS reserves,
           avg(c.reported_date - c.injury_date)                          AS lag_days
    FROM wc.policy_term p
    LEFT JOIN wc.claim c
           ON c.policy_id = p.policy_id
          AND c.reported_date < p.expiry_date
    GROUP BY p.policy_id
),
term_changes AS (
    SELECT p.policy_id,
           count(e.endorsement_id)             AS n_changes,
           coalesce(sum(e.payroll_change), 0)  AS payroll_delta,
           max(e.processed_date)               AS last_change
    FROM wc.policy_term p
    LEFT JOIN wc.endorsement e
           ON e.policy_id = p.policy_id
          AND e.processed_date < p.expiry_date
    GROUP BY p.policy_id
),
billing AS (
    SELECT p.policy_id,
           count(n.notice_date) AS n_notices
    FROM wc.policy_term p
    LEFT JOIN wc.nonpay_notice n
           ON n.account_id = p.account_id
          AND n.notice_date >= p.expiry_date - INTERVAL '24 months'
    GROUP BY p.policy_id
)
SELECT
    p.policy_id,

    -- exposure as declared
    ln(1 + p.est_payroll)                                        AS log_est_payroll,
    p.est_payroll / nullif(p.employee_count, 0)                  AS payroll_per_employee,
    p.clerical_payroll / nullif(p.est_payroll, 0)                AS clerical_share,
    p.subcontract_cost / nullif(p.est_payroll + p.subcontract_cost, 0) AS subcontract_share,
    p.est_payroll / nullif(p.declared_revenue, 0)                AS labor_share_of_revenue,
    100 * p.est_premium / nullif(p.est_payroll, 0)               AS net_rate_per_100,
    p.est_payroll / nullif(p.employee_count, 0)
        / nullif(p.class_benchmark_wage, 0)                      AS wage_vs_class,
    (p.est_payroll = p.prior_est_payroll)::int                   AS estimate_rolled_forward,
    p.est_payroll / nullif(p.prior_est_payroll, 0) - 1           AS estimate_growth,
    (mod(p.est_payroll, 50000) = 0)::int                         AS round_estimate,

    -- account
    (p.effective_date - p.business_start_date) / 365.25          AS years_in_business,
    p.experience_mod - 1                                         AS mod_debit,
    (p.state_count > 1)::int                                     AS multi_state,
    (p.pay_plan = 'PAYGO')::int                                  AS pay_as_you_go,
    abs(p.governing_class_code - p.prior_class_code)             AS class_shift,
    avg(p.large_ap_flag) OVER (PARTITION BY p.agency_id)         AS agency_book_quality,
    b.n_notices                                                  AS nonpay_notices_24m,

    -- activity in the term
    tc.n_claims * 1000000.0 / nullif(p.est_payroll, 0)           AS claims_per_million_payroll,
    tc.n_lost_time::numeric / nullif(tc.n_claims, 0)             AS lost_time_share,
    tc.n_other_class                                             AS claims_outside_governing_class,
    tc.reserves / nullif(p.est_premium, 0)                       AS reserve_to_premium,
    tc.lag_days                                                  AS avg_report_lag_days,
    ch.n_changes                                                 AS endorsement_count,
    ch.payroll_delta / nullif(p.est_payroll, 0)                  AS midterm_payroll_change,
    p.expiry_date - ch.last_change                               AS days_since_endorsement,

    p.large_ap_flag
FROM wc.policy_term p
JOIN term_claims  tc ON tc.policy_id = p.policy_id
JOIN term_changes ch ON ch.policy_id = p.policy_id
JOIN billing      b  ON b.policy_id  = p.policy_id
WHERE p.expiry_date BETWEEN DATE '2019-01-01' AND DATE '2023-12-31';

CREATE UNIQUE INDEX ON analytics.audit_selection_features (policy_id);
