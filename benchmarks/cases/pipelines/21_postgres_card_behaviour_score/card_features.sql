-- Behaviour scorecard, consumer cards. One row per account and statement.
-- Scored on the night the statement is cut.
DROP TABLE IF EXISTS risk.card_features;

CREATE TABLE risk.card_features AS
WITH stmt AS (
    SELECT s.*, a.opened_on, a.annual_income, a.marital_status, a.billing_zip, a.opening_limit
    FROM cards.statements s
    JOIN cards.accounts a ON a.account_id = s.account_id
    WHERE s.statement_date >= a.opened_on
)
SELECT
    account_id,
    statement_date,
    (statement_date - opened_on) / 30.4375                          AS months_on_book,
    closing_balance / NULLIF(credit_limit, 0)                       AS utilisation,
    GREATEST(credit_limit - closing_balance, 0)                     AS open_to_buy,
    (closing_balance > credit_limit)::int                           AS is_over_limit,
    credit_limit / NULLIF(opening_limit, 0)                         AS limit_growth,
    closing_balance / NULLIF(annual_income / 12.0, 0)               AS balance_to_monthly_income,
    payments_amt / NULLIF(LAG(closing_balance) OVER w, 0)           AS payment_rate,
    (payments_amt < LAG(min_due) OVER w)::int                       AS paid_below_minimum,
    cash_advance_amt / NULLIF(purchases_amt + cash_advance_amt, 0)  AS cash_share,
    purchases_amt / NULLIF(purchase_count, 0)                       AS avg_ticket,
    (interest_amt + fees_assessed) / NULLIF(credit_limit, 0)        AS finance_charge_load,
    closing_balance * purchase_apr / 100.0 / 12                     AS est_monthly_interest,
    AVG(closing_balance / NULLIF(credit_limit, 0)) OVER w6          AS avg_utilisation_6m,
    MAX(days_past_due) OVER w6                                      AS worst_dpd_6m,
    COUNT(*) FILTER (WHERE days_past_due >= 30) OVER w12            AS times_30dpd_12m,
    SUM(returned_payments) OVER (PARTITION BY account_id)           AS returned_payment_count,
    STDDEV_SAMP(purchases_amt) OVER w6                              AS spend_volatility_6m,
    closing_balance - LAG(closing_balance, 3) OVER w                AS balance_change_3m,
    bureau_score - LAG(bureau_score, 6) OVER w                      AS bureau_drift_6m,
    SUM(fees_assessed) OVER w12 / 100.0                             AS fees_usd_12m,
    CASE WHEN marital_status = 'M' AND statement_date - opened_on > 730 THEN 2
         WHEN statement_date - opened_on > 730 THEN 1
         ELSE 0 END                                                 AS stability_tier,
    ABS(top_mcc - LAG(top_mcc) OVER w)                              AS spend_pattern_shift,
    COALESCE(autopay_on, false)::int                                AS has_autopay,
    LN(1 + GREATEST(closing_balance, 0))                            AS log_balance,
    bad_12m
FROM stmt
WINDOW w   AS (PARTITION BY account_id ORDER BY statement_date),
       w6  AS (PARTITION BY account_id ORDER BY statement_date ROWS BETWEEN 5 PRECEDING AND CURRENT ROW),
       w12 AS (PARTITION BY account_id ORDER BY statement_date ROWS BETWEEN 11 PRECEDING AND CURRENT ROW);
