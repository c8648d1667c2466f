version: 2
models:
- name: claim_history
  description: Claims experience per renewal term.
- name: renewal_features
  description: Model input for the renewal burning cost model, scored on the quote date.
  columns:
  - name: term_id
    description: Renewal term key
  - name: term_claims_cost
    description: Target. Total paid for treatment during the renewal term, USD
