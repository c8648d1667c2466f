version: 2

sources:
  - name: lending
    tables:
      - name: applications
        description: "One row per funded term loan application, frozen at decision."
        columns:
          - name: application_id
            description: "Application identifier."
          - name: business_id
            description: "Business identifier."
          - name: decision_date
            description: "Date of the credit decision."
          - name: incorporation_date
            description: "Date the business was incorporated."
          - name: loan_amount
            description: "Amount requested, GBP."
          - name: term_months
            description: "Term requested, months."
          - name: monthly_instalment
            description: "Quoted repayment, GBP per month."
          - name: collateral_value
            description: "Value of security offered, GBP; 0 if unsecured."
          - name: sic_code
            description: "Five-digit SIC 2007 code of the main activity."
          - name: secondary_sic_code
            description: "Five-digit SIC 2007 code of the second activity, if any."
          - name: guarantee_given
            description: "True if a director offered a personal guarantee."
          - name: lead_director_title
            description: "Salutation of the lead director (Mr, Mrs, Ms, Miss, Dr)."
          - name: director_count
            description: "Number of directors."
          - name: arrears_90_in_18m
            description: "1 if the loan went 90 days into arrears within 18 months of the decision, else 0."
      - name: filed_accounts
        description: "One row per business and twelve-month financial year."
        columns:
          - name: business_id
            description: "Business identifier."
          - name: period_end
            description: "Last day of the financial year."
          - name: filed_date
            description: "Date the accounts became publicly available."
          - name: turnover
            description: "Revenue for the year, GBP thousands."
          - name: ebitda
            description: "EBITDA for the year, GBP thousands."
          - name: interest_paid
            description: "Interest expense for the year, GBP thousands."
          - name: current_assets
            description: "Current assets at year end, GBP thousands."
          - name: current_liabilities
            description: "Current liabilities at year end, GBP thousands."
          - name: inventory
            description: "Stock at year end, GBP thousands."
          - name: trade_debtors
            description: "Trade receivables at year end, GBP thousands."
          - name: total_debt
            description: "Borrowings at year end, GBP thousands."
          - name: net_assets
            description: "Net assets at year end, GBP thousands."
      - name: bank_days
        description: "Open banking feed, one row per business and calendar day."
        columns:
          - name: business_id
            description: "Business identifier."
          - name: balance_date
            description: "Calendar day."
          - name: credits
            description: "Money paid in on the day, GBP."
          - name: debits
            description: "Money paid out on the day, GBP, as a positive number."
          - name: eod_balance
            description: "End-of-day balance, GBP; negative when overdrawn."
          - name: returned_items
            description: "Number of payments returned unpaid on the day."
      - name: judgments
        description: "County court judgments, refreshed nightly."
        columns:
          - name: judgment_id
            description: "Judgment identifier."
          - name: business_id
            description: "Business identifier."
          - name: registered_date
            description: "Date the judgment appeared on the public register."

models:
  - name: application_features
    description: "One row per application. Inputs to the arrears model, scored on the decision date."
