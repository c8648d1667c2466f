version: 2

sources:
  - name: los
    description: Loan origination system, replicated to Databricks.
    tables:
      - name: applications
        columns:
          - name: application_id
            description: Application key
          - name: business_id
            description: Borrower key
          - name: decision_date
            description: Day the application is scored and decided
          - name: funded
            description: Whether the loan was drawn
          - name: incorporation_date
            description: Date the business was formed
          - name: naics_code
            description: Six-digit industry code
          - name: employee_count
            description: Headcount stated on the application
          - name: requested_amount
            description: Loan amount applied for (USD)
          - name: term_months
            description: Term applied for (months)
          - name: base_rate
            description: Prime rate on the day of application (percent per year)
          - name: margin
            description: Rate-card spread over prime for the product applied for (basis points)
          - name: collateral_value
            description: Appraised value of collateral offered with the application (USD)
          - name: guarantor_fico
            description: Guarantor's credit score at application (300-850)
          - name: owner_birth_country
            description: Principal owner's country of birth, from identity checks (ISO code)
          - name: owner_industry_years
            description: Principal owner's experience in the trade (years)
          - name: default_18m
            description: 1 if the loan reached 90 days past due within 18 months of funding
      - name: financial_spreads
        description: One row per set of annual statements received.
        columns:
          - name: business_id
            description: Borrower key
          - name: received_date
            description: Date the statements were received and keyed
          - name: revenue
            description: Sales for the fiscal year (USD)
          - name: prior_revenue
            description: Sales for the fiscal year before (USD)
          - name: cogs
            description: Cost of goods sold for the fiscal year (USD)
          - name: ebitda
            description: EBITDA for the fiscal year (USD)
          - name: interest_expense
            description: Interest paid in the fiscal year (USD)
          - name: current_assets
            description: Current assets at year end (USD)
          - name: current_liabilities
            description: Current liabilities at year end (USD)
          - name: inventory
            description: Inventory at year end (USD)
          - name: receivables
            description: Trade receivables at year end (USD)
          - name: total_debt
            description: Interest-bearing debt at year end (USD)
  - name: bank_feed
    tables:
      - name: daily_positions
        description: Operating account, one row per business per day, refreshed nightly while the account is linked.
        columns:
          - name: business_id
            description: Borrower key
          - name: balance_date
            description: Banking day
          - name: closing_balance_cents
            description: End-of-day balance (US cents)
          - name: deposits_cents
            description: Credits that day (US cents)
          - name: withdrawals_cents
            description: Debits that day (US cents)
          - name: nsf_items
            description: Number of items returned that day for insufficient funds

models:
  - name: cashflow_rollup
    description: Bank feed aggregates per application.
  - name: application_features
    description: One row per funded application, for the probability of default model.
    columns:
      - name: application_id
        description: Application key
        tests:
          - unique
      - name: default_18m
        description: Target. 1 if the loan reached 90 days past due within 18 months of funding
