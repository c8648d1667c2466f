version: 2

sources:
  - name: lending
    tables:
      - name: applications
        description: "Every booked loan application since launch. Financials are from the last fiscal year filed before applying."
        columns:
          - name: application_id
            description: "Application key."
          - name: business_id
            description: "Borrower key. A borrower may apply many times over the years."
          - name: applied_on
            description: "Date of application and of the credit decision."
          - name: incorporated_on
            description: "Date of incorporation."
          - name: requested_amount
            description: "Principal requested, USD."
          - name: term_months
            description: "Requested term in months."
          - name: collateral_value
            description: "Appraised collateral at application, USD."
          - name: naics
            description: "Six-digit NAICS industry code."
          - name: employees
            description: "Headcount at application."
          - name: revenue
            description: "Annual revenue, USD."
          - name: revenue_prior
            description: "Annual revenue of the year before, USD."
          - name: ebitda
            description: "Annual EBITDA, USD."
          - name: interest_expense
            description: "Annual interest expense, USD."
          - name: total_debt
            description: "Borrowings at year end, USD."
          - name: current_assets
            description: "Current assets at year end, USD."
          - name: current_liabilities
            description: "Current liabilities at year end, USD."
          - name: inventory
            description: "Inventory at year end, USD."
          - name: receivables
            description: "Trade receivables at year end, USD."
          - name: monthly_debt_service
            description: "Principal and interest due on existing debt, USD per month."
          - name: owner_birth_country
            description: "Country of birth of the principal owner, ISO alpha-2."
          - name: guarantor_count
            description: "Number of personal guarantors offered."
          - name: charged_off_amount
            description: "Principal of this loan written off after default, USD. Null unless it defaulted."
          - name: defaulted_24m
            description: "1 if the loan defaults within 24 months of booking. Target."
      - name: bank_transactions
        description: "Operating account feed."
        columns:
          - name: business_id
            description: "Borrower key."
          - name: posted_on
            description: "Posting date."
          - name: amount
            description: "Signed amount in US cents, credits positive."
          - name: running_balance
            description: "Balance after the transaction, US cents."
          - name: is_nsf
            description: "Item was returned for insufficient funds."

models:
  - name: sme_pd_features
    description: "Probability-of-default features as of the application date."
    columns:
      - name: application_id
        tests: [unique, not_null]
