SELECT a.application_id
     , COUNT(j.judgment_id) AS judgments
  FROM {{ source('lending', 'applications') }} a
  LEFT JOIN {{ source('lending', 'judgments') }} j
    ON j.business_id = a.business_id
   AND j.registered_date >= a.decision_date - 730
 GROUP BY 1
