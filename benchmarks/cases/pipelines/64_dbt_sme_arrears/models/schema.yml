version: 2
sources:
- name: lending
  schema: raw_lending
  tables:
  - name: loan_reviews
    description: One row per loan per quarterly review, 2019 onwards, with values as at the review date.
    columns:
    - name: review_id
      description: Review key.
    - name: business_id
      description: Borrower key.
    - name: review_date
      description: Date of the review, on which the loan is scored.
    - name: incorporated_on
      description: Date the business was incorporated.
    - name: nace_code
      description: Four-digit NACE activity code, as text.
    - name: principal_gender
      description: Gender of the majority owner (F, M, X).
    - name: outstanding_principal
      description: Principal outstanding, EUR.
    - name: original_principal
      description: Amount originally advanced, EUR.
    - name: monthly_instalment
      description: Contractual monthly repayment, EUR.
    - name: collateral_value
      description: Most recent collateral valuation at the review date, EUR.
    - name: maturity_date
      description: Contractual maturity date as it stood at the review.
    - name: margin_bps
      description: Annual lending margin, basis points.
    - name: base_rate
      description: Annual reference rate, percent.
    - name: arrears_6m
      description: 1 if the loan went 60 or more days into arrears in the six months after the review, else 0.
  - name: filed_accounts
    description: Annual statutory accounts, one row per business per 12-month financial year.
    columns:
    - name: business_id
      description: Borrower key.
    - name: period_end
      description: Last day of the financial year.
    - name: filed_on
      description: Date the accounts were filed and became available.
    - name: turnover
      description: Annual turnover, EUR thousands.
    - name: ebitda
      description: Annual EBITDA, EUR thousands.
    - name: current_assets
      description: Current assets at year end, EUR thousands.
    - name: current_liabilities
      description: Current liabilities at year end, EUR thousands.
    - name: total_debt
      description: Interest-bearing debt at year end, EUR thousands.
    - name: trade_receivables
      description: Trade receivables at year end, EUR thousands.
    - name: cash_at_bank
      description: Cash and equivalents at year end, EUR thousands.
    - name: headcount
      description: Average number of employees in the year.
  - name: bank_daily
    description: Current account activity, one row per business per calendar day.
    columns:
    - name: business_id
      description: Borrower key.
    - name: balance_date
      description: Calendar day.
    - name: credits
      description: Money paid in that day, EUR.
    - name: debits
      description: Money paid out that day, EUR, positive.
    - name: closing_balance
      description: End-of-day balance, EUR; negative when overdrawn.
    - name: returned_items
      description: Number of payments returned unpaid that day.
  - name: court_judgments
    description: Debt judgments against borrowers, one row each, loaded nightly.
    columns:
    - name: business_id
      description: Borrower key.
    - name: registered_on
      description: Date the judgment was registered.
    - name: judgment_amount
      description: Sum awarded, EUR.
