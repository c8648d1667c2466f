SELECT
    t.term_id,
    t.pet_id,
    t.quote_date,
    t.first_cover_date,
    t.annual_limit,
    t.deductible,
    t.reimbursement_rate,
    t.expiring_premium,
    t.pets_insured,
    t.holder_gender,
    t.vet_cost_index,
    t.weight AS pet_weight,
    t.neutered,
    t.term_claims_cost,
    p.species,
    p.pet_born_on,
    b.standard_weight,
    b.life_expectancy,
    b.brachycephalic
FROM {{ source('policy_admin', 'renewal_terms') }} AS t
INNER JOIN {{ source('policy_admin', 'pets') }} AS p ON p.pet_id = t.pet_id
LEFT JOIN {{ source('reference', 'breeds') }} AS b ON b.breed_code = p.breed_code
