version: 2

sources:
  - name: origination
    schema: raw_los
    tables:
      - name: applications
        description: One row per funded small-business term loan application.
        columns:
          - name: application_id
            description: Application identifier.
          - name: business_id
            description: Borrowing entity identifier.
          - name: decision_date
            description: Date of the credit decision, when the model is run.
          - name: incorporation_date
            description: Date the business was formed.
          - name: industry_code
            description: Six-digit NAICS code.
          - name: requested_amount
            description: Principal requested, USD.
          - name: term_months
            description: Requested term, months.
          - name: quoted_rate_bps
            description: Annual rate-card interest rate shown on application, basis points.
          - name: collateral_value
            description: Value of the collateral offered on application, USD.
          - name: employee_count
            description: Number of employees on application.
          - name: owner_fico
            description: FICO score of the majority owner pulled on application (300 to 850).
          - name: owner_birth_country
            description: Majority owner's country of birth from KYC, ISO alpha-2.
          - name: covenant_waivers
            description: Number of covenant waivers granted on this loan since drawdown, kept current by servicing.
          - name: arrears_60_18m
            description: 1 if the loan went 60 or more days past due within 18 months of drawdown, else 0.
      - name: financial_spreads
        description: Latest annual accounts submitted with the application.
        columns:
          - name: application_id
            description: Application identifier.
          - name: revenue_k
            description: Revenue for the last fiscal year, thousands of USD.
          - name: prior_revenue_k
            description: Revenue for the fiscal year before that, thousands of USD.
          - name: ebitda_k
            description: EBITDA for the last fiscal year, thousands of USD.
          - name: current_assets_k
            description: Current assets, thousands of USD.
          - name: current_liabilities_k
            description: Current liabilities, thousands of USD.
          - name: inventory_k
            description: Inventory, thousands of USD.
          - name: receivables_k
            description: Trade receivables, thousands of USD.
          - name: total_debt_k
            description: Interest-bearing debt, thousands of USD.
          - name: existing_debt_service
            description: Principal and interest on existing debt, USD per month.
  - name: open_banking
    schema: raw_bank_feed
    tables:
      - name: daily_balances
        description: One row per business per calendar day, across linked accounts.
        columns:
          - name: business_id
            description: Borrowing entity identifier.
          - name: balance_date
            description: Calendar day.
          - name: eod_balance
            description: End-of-day balance, USD.
          - name: credits
            description: Money paid in on the day, USD.
          - name: debits
            description: Money paid out on the day, USD (positive).
          - name: nsf_items
            description: Number of items returned for insufficient funds on the day.

models:
  - name: stg_applications
    description: Decisioned applications.
    columns:
      - name: application_id
        description: Application identifier.
        tests: [unique, not_null]
      - name: quoted_rate
        description: Annual interest rate as a fraction.
  - name: stg_financials
    description: Financial spreads, one row per application.
  - name: int_bank_activity
    description: Bank account behaviour over the lookback window.
  - name: sme_application_features
    description: Training table for the application scorecard, which predicts arrears_60_18m at the decision date.
    columns:
      - name: application_id
        description: Application identifier.
        tests: [unique, not_null]
      - name: pro_forma_dscr
        description: Debt service cover including the new loan.
      - name: pro_forma_leverage
        description: Debt to EBITDA including the new loan.
      - name: cash_buffer_days
        description: Days of outgoings covered by the average balance.
      - name: monthly_surplus
        description: Net cash flow left each month once the new instalment is paid, USD.
      - name: arrears_60_18m
        description: Target. 1 if the loan went 60 or more days past due within 18 months of drawdown.
