{{ config(tags=['pd_model']) }}

SELECT a.application_id
     , (a.decision_date - a.incorporation_date) / 365.25 AS years_trading
     , LN(a.loan_amount) AS log_loan_amount
     , a.term_months / 12.0 AS term_years
     , {{ ratio('a.collateral_value', 'a.loan_amount') }} AS collateral_cover
     , CASE WHEN a.sic_code BETWEEN 41000 AND 43999 THEN 1 ELSE 0 END AS is_construction
     , ABS(a.sic_code - a.secondary_sic_code) / 1000.0 AS diversification
     , CASE WHEN a.guarantee_given THEN 1 ELSE 0 END AS has_guarantee
     , CASE WHEN a.lead_director_title IN ('Mrs', 'Ms', 'Miss') AND a.director_count = 1 THEN 2
            WHEN a.director_count = 1 THEN 1
            ELSE 0 END AS key_person_tier

     -- filed accounts
     , {{ ratio('f.ebitda', 'f.turnover') }} AS ebitda_margin
     , {{ ratio('f.ebitda', 'f.interest_paid') }} AS interest_cover
     , {{ ratio('f.current_assets', 'f.current_liabilities') }} AS current_ratio
     , {{ ratio('f.current_assets - f.inventory', 'f.current_liabilities') }} AS quick_ratio
     , 365 * {{ ratio('f.trade_debtors', 'f.turnover') }} AS debtor_days
     , {{ ratio('f.turnover', 'f.turnover_before') }} - 1 AS turnover_growth
     , {{ ratio('a.loan_amount', 'f.turnover * 1000') }} AS loan_to_turnover
     , {{ ratio('f.total_debt + a.loan_amount', 'f.ebitda') }} AS pro_forma_leverage
     , CASE WHEN f.net_assets < 0 THEN 1 WHEN f.net_assets >= 0 THEN 0 END AS negative_equity
     , a.decision_date - f.period_end AS accounts_age_days

     -- bank feed
     , b.overdrawn_days_30d
     , b.overdrawn_days_90d
     , b.credits_90 - b.debits_90 AS net_cash_flow_90d
     , {{ ratio('b.credits_30', 'b.credits_90 / 3.0') }} AS receipts_momentum
     , {{ ratio('b.mean_balance', 'b.debits_90 / 90.0') }} AS cash_buffer_days
     , b.low_balance AS lowest_balance_90d
     , b.returns_total AS returned_items_90d
     , {{ ratio('a.monthly_instalment', 'b.credits_90 / 3.0') }} AS instalment_to_receipts
     , {{ ratio('f.ebitda * 1000', 'a.monthly_instalment') }} AS annual_debt_service_cover

     , c.judgments AS judgments_24m

     , a.arrears_90_in_18m
  FROM {{ source('lending', 'applications') }} a
  LEFT JOIN {{ ref('latest_accounts') }} f ON f.application_id = a.application_id
  LEFT JOIN {{ ref('bank_activity') }} b ON b.application_id = a.application_id
  LEFT JOIN {{ ref('court_record') }} c ON c.application_id = a.application_id
