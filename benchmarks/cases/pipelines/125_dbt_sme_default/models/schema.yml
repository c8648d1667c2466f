version: 2

sources:
  - name: lending
    schema: sme_raw
    tables:
      - name: applications
        description: US small-business term loan applications, frozen at the decision.
        columns:
          - name: application_id
            description: Application key.
          - name: business_id
            description: Borrowing business key.
          - name: decision_date
            description: Date of the credit decision.
          - name: established_date
            description: Date the business began trading.
          - name: loan_amount
            description: Amount requested, USD.
          - name: term_months
            description: Requested term, months.
          - name: collateral_value
            description: Appraised value of pledged collateral, USD.
          - name: has_guarantee
            description: True if a personal guarantee is offered.
          - name: naics_code
            description: Six-digit NAICS industry code.
          - name: employees
            description: Headcount at application.
          - name: owner_birth_country
            description: Principal owner's country of birth from identity checks, ISO two-letter code.
          - name: defaulted_24m
            description: 1 if the loan defaulted within 24 months of the decision, 0 if not, null if unbooked or immature.
      - name: financials
        description: Annual financial statements as spread by analysts.
        columns:
          - name: business_id
            description: Borrowing business key.
          - name: fiscal_year_end
            description: Last day of the fiscal year.
          - name: received_date
            description: Date the statements were received and spread.
          - name: revenue
            description: Sales for the fiscal year, USD thousands.
          - name: prior_revenue
            description: Sales for the preceding fiscal year, USD thousands.
          - name: ebitda
            description: EBITDA for the fiscal year, USD thousands.
          - name: interest_expense
            description: Interest expense for the fiscal year, USD thousands.
          - name: current_assets
            description: Current assets at year end, USD thousands.
          - name: current_liabilities
            description: Current liabilities at year end, USD thousands.
          - name: inventory
            description: Inventory at year end, USD thousands.
          - name: receivables
            description: Trade receivables at year end, USD thousands.
          - name: total_debt
            description: Interest-bearing debt at year end, USD thousands.
          - name: total_assets
            description: Total assets at year end, USD thousands.
      - name: bank_months
        description: Operating account activity, one row per business per month.
        columns:
          - name: business_id
            description: Borrowing business key.
          - name: month_end
            description: Last day of the month summarised.
          - name: deposits
            description: Total credits in the month, USD.
          - name: withdrawals
            description: Total debits in the month, USD.
          - name: average_balance
            description: Mean daily balance in the month, USD.
          - name: nsf_items
            description: Number of items returned for insufficient funds in the month.
          - name: overdrawn_days
            description: Days in the month with a negative balance.
      - name: public_records
        description: Court and tax filings, refreshed nightly.
        columns:
          - name: business_id
            description: Business named in the filing.
          - name: record_type
            description: One of tax_lien, judgment, ucc.
          - name: filed_date
            description: Date the record was filed and became public.

models:
  - name: int_latest_financials
    description: Most recent statements on file for each application.
  - name: int_bank_activity
    description: Twelve-month bank account summary for each application.
  - name: int_public_records
    description: Public record counts for each application.
  - name: fct_application_features
    description: Training table for the origination PD model, which is scored on decision_date.
    columns:
      - name: application_id
        description: Application key.
        tests:
          - unique
          - not_null
      - name: defaulted_24m
        description: Model target, default within 24 months of the decision.
