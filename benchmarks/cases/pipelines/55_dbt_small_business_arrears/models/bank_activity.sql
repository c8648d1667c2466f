{% set windows = [30, 90] %}

SELECT a.application_id
{%- for d in windows %}
     , SUM(CASE WHEN b.balance_date >= a.decision_date - {{ d }} THEN b.credits ELSE 0 END) AS credits_{{ d }}
     , SUM(CASE WHEN b.balance_date >= a.decision_date - {{ d }} THEN b.debits ELSE 0 END) AS debits_{{ d }}
     , SUM(CASE WHEN b.balance_date >= a.decision_date - {{ d }} AND b.eod_balance < 0 THEN 1 ELSE 0 END) AS overdrawn_days_{{ d }}d
{%- endfor %}
     , AVG(b.eod_balance) AS mean_balance
     , MIN(b.eod_balance) AS low_balance
     , SUM(b.returned_items) AS returns_total
  FROM {{ source('lending', 'applications') }} a
  JOIN {{ source('lending', 'bank_days') }} b
    ON b.business_id = a.business_id
   AND b.balance_date BETWEEN a.decision_date - 90 AND a.decision_date - 1
 GROUP BY 1
