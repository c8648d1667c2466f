version: 2

sources:
  - name: lending
    database: raw
    tables:
      - name: applications
        description: Funded term-loan applications, frozen as they stood at the credit decision, with the outcome appended.
        columns:
          - {name: application_id, description: Application key}
          - {name: business_id, description: Borrower key}
          - {name: decision_date, description: "Date of the credit decision, when the model is run"}
          - {name: incorporated_on, description: Date the business was registered}
          - {name: industry_code, description: Two-digit NAICS sector}
          - {name: requested_amount, description: "Principal applied for, USD"}
          - {name: term_months, description: "Term applied for, months"}
          - {name: quoted_rate_bps, description: "Annual rate-card interest rate shown at application, basis points"}
          - {name: annual_revenue, description: "Revenue in the last filed year, USD per year"}
          - {name: prior_annual_revenue, description: "Revenue in the year before that, USD per year"}
          - {name: annual_ebitda, description: "EBITDA in the last filed year, USD per year"}
          - {name: current_assets, description: "Current assets in the last filed accounts, USD"}
          - {name: current_liabilities, description: "Current liabilities in the last filed accounts, USD"}
          - {name: inventory, description: "Inventory in the last filed accounts, USD"}
          - {name: receivables, description: "Trade receivables in the last filed accounts, USD"}
          - {name: total_debt, description: "Borrowings at application, USD"}
          - {name: existing_repayments, description: "Principal and interest on existing borrowings, USD per month"}
          - {name: employee_count, description: Full-time-equivalent staff}
          - {name: guarantor_score, description: "Guarantor's bureau score at application, 300-850"}
          - {name: owner_gender, description: "Gender of the principal owner (F, M, X)"}
          - {name: charged_off_18m, description: 1 if the loan was charged off within 18 months of funding}
      - name: bank_daily
        description: One row per business and calendar day from the open-banking feed, refreshed nightly.
        columns:
          - {name: business_id, description: Borrower key}
          - {name: ledger_date, description: Calendar day}
          - {name: credits_cents, description: "Money in that day, US cents"}
          - {name: debits_cents, description: "Money out that day, US cents"}
          - {name: balance_cents, description: "End-of-day balance, US cents"}
          - {name: returned_items, description: Number of payments returned unpaid that day}

models:
  - name: stg_applications
    description: Applications, lightly renamed.
  - name: stg_bank_days
    description: Daily bank activity in dollars.
  - name: application_cashflow
    description: Bank activity summarised for each application.
  - name: loan_features
    description: Training table for the charge-off model, one row per application.
    columns:
      - name: application_id
        description: Application key
        tests: [unique, not_null]
      - name: charged_off_18m
        description: Target. 1 if the loan was charged off within 18 months of funding.
