version: 2
sources:
  - name: collections
    schema: raw
    tables:
      - name: placements
        columns:
          - name: account_id
            description: "Account key, one row per placed account"
          - name: placed_on
            description: "Date placed with the agency; accounts are scored on this date"
          - name: opened_on
            description: "Date the original account was opened"
          - name: charged_off_on
            description: "Date the creditor charged off the account"
          - name: balance_cents
            description: "Total owed at placement, in US cents"
          - name: principal_cents
            description: "Principal owed at placement, in US cents"
          - name: fees_cents
            description: "Fees owed at placement, in US cents"
          - name: credit_limit
            description: "Original credit limit, in US dollars"
          - name: annual_income
            description: "Debtor income, US dollars per year"
          - name: min_payment
            description: "Contractual minimum payment, US dollars per month"
          - name: apr
            description: "Annual interest rate, in percent"
          - name: prior_agencies
            description: "Number of agencies that previously worked the account"
          - name: marital_cd
            description: "Debtor marital status (S, M, D, W)"
          - name: phone_verified
            description: "1 if phone was verified before placement, else 0"
          - name: recovered_90d
            description: "1 if the account was recovered within 90 days after placement, else 0"
      - name: payments
        columns:
          - name: account_id
            description: "Account key"
          - name: paid_on
            description: "Date the payment posted"
          - name: amount
            description: "Payment amount, in US dollars"
      - name: calls
        columns:
          - name: account_id
            description: "Account key"
          - name: called_on
            description: "Date of the call, by creditor or agency"
          - name: talk_seconds
            description: "Talk time, in seconds"
          - name: promise_made
            description: "1 if the debtor promised to pay on the call, else 0"
