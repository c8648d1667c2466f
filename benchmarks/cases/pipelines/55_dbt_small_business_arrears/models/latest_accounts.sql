WITH ranked AS (
    SELECT a.application_id
         , f.period_end, f.turnover, f.ebitda, f.interest_paid, f.current_assets
         , f.current_liabilities, f.inventory, f.trade_debtors, f.total_debt, f.net_assets
         , LAG(f.turnover) OVER (PARTITION BY a.application_id ORDER BY f.period_end) AS turnover_before
         , ROW_NUMBER() OVER (PARTITION BY a.application_id ORDER BY f.period_end DESC) AS recency
      FROM {{ source('lending', 'applications') }} a
      JOIN {{ source('lending', 'filed_accounts') }} f
        ON f.business_id = a.business_id
       AND f.filed_date < a.decision_date
)
SELECT * FROM ranked WHERE recency = 1
