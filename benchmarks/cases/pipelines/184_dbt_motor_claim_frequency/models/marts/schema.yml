version: 2

models:
  - name: renewal_features
    description: Training table for the claim frequency model, which is run on quote_date.
    columns:
      - name: term_id
        description: Renewal term key.
        tests: [unique, not_null]
      - name: quote_date
        description: Date the renewal is priced.
      - name: claim_in_term
        description: Target. 1 if any claim arose in the renewed term, otherwise 0.
