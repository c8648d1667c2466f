version: 2

sources:
  - name: origination
    schema: raw_origination
    tables:
      - name: applications
        description: Equipment lease applications as they stood at the credit decision, with the outcome label appended.
        columns:
          - {name: application_id, description: Application identifier}
          - {name: business_id, description: Applicant business identifier}
          - {name: status, description: "funded, declined or withdrawn"}
          - {name: decision_at, description: "Time of the credit decision, when the model is run"}
          - {name: incorporated_on, description: Date the business was incorporated}
          - {name: industry_code, description: Six-digit NAICS code}
          - {name: equipment_cost_cents, description: "Invoice cost of the equipment, US cents"}
          - {name: deposit_cents, description: "Deposit offered, US cents"}
          - {name: rental_cents, description: "Quoted monthly rental, first one payable at signing, US cents"}
          - {name: documentation_fee_cents, description: "One-off documentation fee, US cents"}
          - {name: term_months, description: "Lease term, months"}
          - {name: useful_life_years, description: "Expected useful life of the equipment, years"}
          - {name: has_guarantee, description: True if the principal gives a personal guarantee}
          - {name: principal_birth_country, description: "Country of birth of the principal owner, ISO code"}
          - {name: principal_credit_score, description: "Consumer credit score of the principal at application, 300 to 850"}
          - {name: defaulted_18m, description: 1 if the lease defaulted within 18 months of the decision}
      - name: financial_statements
        description: Annual accounts, one row per business and financial year.
        columns:
          - {name: business_id, description: Business identifier}
          - {name: period_end, description: Last day of the financial year}
          - {name: received_on, description: Date we received the accounts}
          - {name: revenue, description: "Annual revenue, USD"}
          - {name: ebitda, description: "Annual EBITDA, USD"}
          - {name: interest_expense, description: "Annual interest expense, USD"}
          - {name: current_assets, description: "Current assets at year end, USD"}
          - {name: current_liabilities, description: "Current liabilities at year end, USD"}
          - {name: inventory, description: "Inventory at year end, USD"}
          - {name: receivables, description: "Trade receivables at year end, USD"}
          - {name: total_debt, description: "Interest-bearing debt at year end, USD"}
          - {name: employees, description: Average headcount over the year}
  - name: banking
    schema: raw_banking
    tables:
      - name: daily_balances
        description: Open banking feed, one row per business and calendar day, refreshed nightly.
        columns:
          - {name: business_id, description: Business identifier}
          - {name: balance_date, description: Calendar day}
          - {name: closing_balance, description: "End-of-day balance, USD"}
          - {name: credits, description: "Money in on the day, USD"}
          - {name: debits, description: "Money out on the day, USD"}

models:
  - name: stg_applications
    description: Funded applications.
  - name: stg_financials
    description: Annual accounts.
  - name: int_latest_financials
    description: One set of accounts per application.
  - name: int_bank_activity
    description: Bank account summary per application.
  - name: lease_features
    description: Training table for the lease default model, scored at the credit decision.
    columns:
      - name: application_id
        description: Application identifier
        tests: [unique, not_null]
      - name: defaulted_18m
        description: Target. 1 if the lease defaulted within 18 months of the decision.
