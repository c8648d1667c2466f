{{ config(materialized='table', tags=['ml']) }}

WITH terms AS (
    SELECT
        *,
        (quote_date - pet_born_on) / 365.25 AS pet_years,
        (quote_date - first_cover_date) / 365.25 AS cover_years
    FROM {{ ref('stg_terms') }}
),

chronic AS (
    SELECT pet_id, COUNT(*) AS n_chronic
    FROM {{ ref('stg_claims') }}
    WHERE condition_group IN ('diabetes', 'renal', 'cardiac')
    GROUP BY pet_id
)

SELECT
    t.term_id,

    -- animal
    t.pet_years AS pet_age_years,
    t.pet_years / NULLIF(t.life_expectancy, 0) AS life_stage,
    CASE WHEN t.species = 'dog' THEN 1 ELSE 0 END AS is_dog,
    t.neutered::INT AS is_neutered,
    t.brachycephalic::INT AS flat_faced_breed,
    t.pet_weight / NULLIF(t.standard_weight, 0) AS weight_vs_breed,

    -- cover
    t.cover_years AS tenure_years,
    LN(t.annual_limit) AS log_annual_limit,
    t.deductible / t.annual_limit AS deductible_to_limit,
    t.annual_limit / t.reimbursement_rate + t.deductible AS bills_to_reach_limit,
    t.deductible - t.reimbursement_rate AS net_cost_share,
    CASE WHEN t.pets_insured > 1 THEN 1 ELSE 0 END AS multi_pet,
    t.vet_cost_index / 100.0 AS area_cost_factor,

    -- experience
    COALESCE(h.n_claims, 0) / GREATEST(t.cover_years, 0.5) AS claims_per_year,
    h.paid_total / NULLIF(h.n_claims, 0) AS mean_severity,
    COALESCE(h.paid_last_year, 0) / NULLIF(t.expiring_premium * 12, 0) AS trailing_loss_ratio,
    COALESCE(h.top_invoice, 0) AS largest_invoice,
    COALESCE(h.n_conditions, 0) AS distinct_conditions,
    {% for g in ['skin', 'orthopedic', 'digestive'] -%}
    COALESCE(h.n_{{ g }}, 0) AS {{ g }}_claims,
    {% endfor -%}
    t.quote_date - h.last_treated AS days_since_treatment,
    CASE WHEN k.n_chronic > 0 THEN 1 ELSE 0 END AS chronic_condition,
    GREATEST(t.annual_limit - t.term_claims_cost, 0) AS limit_headroom,

    t.term_claims_cost
FROM terms AS t
LEFT JOIN {{ ref('claim_history') }} AS h ON h.term_id = t.term_id
LEFT JOIN chronic AS k ON k.pet_id = t.pet_id
