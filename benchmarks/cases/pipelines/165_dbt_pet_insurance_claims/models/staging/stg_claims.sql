SELECT
    claim_id,
    pet_id,
    LOWER(condition_group) AS condition_group,
    treated_on,
    settled_on,
    invoice_total,
    amount_paid
FROM {{ source('claims', 'settled_claims') }}
WHERE amount_paid IS NOT NULL
