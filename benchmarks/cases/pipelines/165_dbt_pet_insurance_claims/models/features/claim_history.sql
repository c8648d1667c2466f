{% set groups = ['skin', 'orthopedic', 'digestive'] %}

SELECT
    t.term_id,
    COUNT(*) AS n_claims,
    SUM(c.amount_paid) AS paid_total,
    SUM(c.amount_paid) FILTER (WHERE c.settled_on >= t.quote_date - 365) AS paid_last_year,
    MAX(c.invoice_total) AS top_invoice,
    COUNT(DISTINCT c.condition_group) AS n_conditions,
    {% for g in groups -%}
    COUNT(*) FILTER (WHERE c.condition_group = '{{ g }}') AS n_{{ g }},
    {% endfor -%}
    MAX(c.treated_on) AS last_treated
FROM {{ ref('stg_terms') }} AS t
INNER JOIN {{ ref('stg_claims') }} AS c
    ON c.pet_id = t.pet_id
    AND c.settled_on < t.quote_date
GROUP BY t.term_id
