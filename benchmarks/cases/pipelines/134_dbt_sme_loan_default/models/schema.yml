version: 2

sources:
  - name: lending
    schema: raw_lending
    tables:
      - name: applications
        description: Funded small-business term loans, 2019 to 2023. Inputs are as keyed before the decision.
        columns:
          - name: application_id
            description: Application identifier.
          - name: company_id
            description: Company registration number.
          - name: decision_date
            description: Date of the credit decision, on which the model is run.
          - name: incorporated_on
            description: Date of incorporation.
          - name: requested_amount
            description: Loan amount applied for, GBP (minimum 5,000).
          - name: term_months
            description: Requested term in months (12 to 84).
          - name: quoted_rate_bps
            description: Annual list interest rate quoted on application, basis points.
          - name: collateral_value
            description: Value of the security offered, GBP; 0 if unsecured.
          - name: employee_count
            description: Number of employees at application.
          - name: owner_years_in_sector
            description: Years the principal owner has worked in the sector.
          - name: owner_sex
            description: Sex of the principal owner (M, F).
          - name: defaulted_18m
            description: Target. 1 if the loan defaulted within 18 months of the decision, else 0.
      - name: filed_accounts
        description: Annual accounts, one row per company and filing.
        columns:
          - name: company_id
            description: Company registration number.
          - name: period_end
            description: Last day of the financial year.
          - name: received_on
            description: Date the accounts reached the bank.
          - name: turnover
            description: Sales for the year, GBP thousands.
          - name: turnover_prior_year
            description: Sales for the year before, GBP thousands.
          - name: cost_of_sales
            description: Cost of sales for the year, GBP thousands.
          - name: ebitda
            description: EBITDA for the year, GBP thousands.
          - name: interest_paid
            description: Interest expense for the year, GBP thousands.
          - name: current_assets
            description: Current assets at year end, GBP thousands.
          - name: current_liabilities
            description: Current liabilities at year end, GBP thousands.
          - name: inventory
            description: Stock at year end, GBP thousands.
          - name: trade_debtors
            description: Trade receivables at year end, GBP thousands.
          - name: total_debt
            description: Borrowings at year end, GBP thousands.
          - name: total_assets
            description: Total assets at year end, GBP thousands.
      - name: bank_days
        description: Current-account summary, one row per company and calendar day. All applicants have at least a year of history.
        columns:
          - name: company_id
            description: Company registration number.
          - name: balance_date
            description: Calendar day.
          - name: credits
            description: Money paid in that day, GBP.
          - name: debits
            description: Money paid out that day, GBP, positive.
          - name: eod_balance
            description: End-of-day balance, GBP; negative when overdrawn.
          - name: unpaid_items
            description: Number of payments bounced that day.
      - name: court_judgments
        description: County court judgments against companies, one row each, refreshed weekly.
        columns:
          - name: company_id
            description: Company registration number.
          - name: judgment_date
            description: Date the judgment was entered.
      - name: registered_charges
        description: Charges over company assets, one row each, refreshed weekly.
        columns:
          - name: company_id
            description: Company registration number.
          - name: charge_registered_on
            description: Date the charge appeared on the public register.

models:
  - name: sme_pd_features
    description: Training table for the application PD model, which predicts defaulted_18m on decision_date.
    columns:
      - name: application_id
        description: Application identifier.
        tests: [unique, not_null]
      - name: defaulted_18m
        description: Target. 1 if the loan defaulted within 18 months of the decision, else 0.
        tests: [not_null]
