version: 2

sources:
  - name: lending
    tables:
      - name: reviews
        description: Annual credit reviews of performing Dutch small-business overdrafts.
        columns:
          - name: review_id
            description: Key of the review
          - name: firm_id
            description: Key of the borrowing firm
          - name: review_date
            description: Month end at whose close the firm is scored
          - name: incorporated_date
            description: Date the firm started trading
          - name: onboarded_date
            description: Date the firm became a customer
          - name: cover_type
            description: Credit protection at review (secured, guaranteed, none)
          - name: collateral_value
            description: Appraised value of pledged assets at review, EUR
          - name: owner_birth_country
            description: Country of birth of the majority owner, ISO code
          - name: sbi_code
            description: Industry classification code of the firm, stored as an integer
          - name: default_12m
            description: Target; 1 if the firm defaulted in the 12 months after the review
      - name: financials
        description: Annual accounts as submitted.
        columns:
          - name: firm_id
            description: Key of the borrowing firm
          - name: period_end
            description: Last day of the financial year
          - name: received_date
            description: Date the bank received the accounts
          - name: turnover
            description: Sales for the year, EUR thousands
          - name: turnover_prev
            description: Sales for the year before, EUR thousands
          - name: ebitda
            description: EBITDA for the year, EUR thousands
          - name: interest_cost
            description: Interest expense for the year, EUR thousands
          - name: current_assets
            description: Current assets, EUR thousands
          - name: current_liabilities
            description: Current liabilities, EUR thousands
          - name: stock
            description: Inventories, EUR thousands
          - name: debtors
            description: Trade receivables, EUR thousands
          - name: cash
            description: Cash and equivalents, EUR thousands
          - name: borrowings
            description: Interest-bearing debt, EUR thousands
          - name: total_assets
            description: Balance sheet total, EUR thousands
          - name: equity
            description: Shareholders' equity, EUR thousands
          - name: headcount
            description: Average staff for the year, full-time equivalents
      - name: account_months
        description: One row per firm per month, without gaps, up to the latest month.
        columns:
          - name: firm_id
            description: Key of the borrowing firm
          - name: month_end
            description: Last day of the month
          - name: drawn
            description: Overdraft in use at month end, EUR
          - name: od_limit
            description: Overdraft limit at month end, EUR
          - name: credits_in
            description: Payments received during the month, EUR
          - name: debits_out
            description: Payments made during the month, EUR
          - name: excess_days
            description: Days in the month spent over the limit
          - name: unpaid_items
            description: Number of payments refused for lack of funds during the month

models:
  - name: stg_accounts_filed
    description: The latest accounts on file at each review.
  - name: int_account_conduct
    description: Monthly current account measures.
  - name: fct_review_features
    description: Feature table for the overdraft probability-of-default model.
    columns:
      - name: review_id
        description: Key of the review
        tests:
          - unique
      - name: default_12m
        description: Target; 1 if the firm defaulted in the 12 months after the review
