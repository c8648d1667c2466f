version: 2
sources:
- name: policy_admin
  tables:
  - name: renewal_terms
    description: One row per pet and 12-month renewal term. Rating fields are frozen at the quote.
    columns:
    - name: term_id
      description: Renewal term key
    - name: pet_id
      description: Insured pet key
    - name: quote_date
      description: Date the renewal is priced, 30 days before the term starts
    - name: first_cover_date
      description: Date the pet was first insured
    - name: annual_limit
      description: Most the policy pays in the term, USD
    - name: deductible
      description: Annual deductible, USD
    - name: reimbursement_rate
      description: Fraction of eligible bills reimbursed (0.7, 0.8 or 0.9)
    - name: expiring_premium
      description: Premium on the expiring term, USD per month
    - name: pets_insured
      description: Number of pets the household insures
    - name: holder_gender
      description: Gender of the policyholder
    - name: vet_cost_index
      description: Published veterinary fee index for the state, national average = 100
    - name: weight
      description: Weight of the pet as last declared, lb
    - name: neutered
      description: True if the pet is spayed or neutered
    - name: term_claims_cost
      description: Total paid for treatment during the renewal term, USD
  - name: pets
    description: One row per insured animal.
    columns:
    - name: pet_id
      description: Insured pet key
    - name: species
      description: dog or cat
    - name: breed_code
      description: Breed code
    - name: pet_born_on
      description: Birth date of the animal
- name: reference
  tables:
  - name: breeds
    description: Breed standards.
    columns:
    - name: breed_code
      description: Breed code
    - name: standard_weight
      description: Typical adult weight for the breed, kg
    - name: life_expectancy
      description: Median lifespan of the breed, years
    - name: brachycephalic
      description: True for short-skulled breeds
- name: claims
  tables:
  - name: settled_claims
    description: Every settled claim to date.
    columns:
    - name: claim_id
      description: Claim key
    - name: pet_id
      description: Insured pet key
    - name: condition_group
      description: Diagnosis group assigned by the assessor
    - name: treated_on
      description: Date of treatment
    - name: settled_on
      description: Date the claim was paid
    - name: invoice_total
      description: Veterinary invoice total, USD
    - name: amount_paid
      description: Amount paid by the insurer, USD
models:
- name: stg_terms
  description: Renewal terms with pet and breed attributes.
- name: stg_claims
  description: Settled claims.
