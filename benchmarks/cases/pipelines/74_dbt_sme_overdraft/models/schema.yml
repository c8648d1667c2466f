version: 2

sources:
  - name: lending
    schema: raw_lending
    tables:
      - name: annual_reviews
        description: One row per overdraft review. Financials come from the latest accounts filed before the review.
        columns:
          - {name: review_id, description: "Key of the review."}
          - {name: business_id, description: "Key of the borrowing company."}
          - {name: review_date, description: "Date of the review, when the model is scored."}
          - {name: incorporation_date, description: "Date the company was registered."}
          - {name: accounts_period_end, description: "Year end of the latest accounts filed before the review."}
          - {name: overdraft_limit, description: "Agreed limit going into the review, GBP."}
          - {name: drawn_balance, description: "Overdrawn amount on the day before the review, GBP."}
          - {name: turnover_k, description: "Annual sales, thousands of GBP."}
          - {name: prior_turnover_k, description: "Annual sales in the preceding financial year, thousands of GBP."}
          - {name: ebitda_k, description: "Annual EBITDA, thousands of GBP."}
          - {name: interest_expense_k, description: "Annual interest payable, thousands of GBP."}
          - {name: current_assets, description: "Current assets, GBP."}
          - {name: current_liabilities, description: "Creditors due within one year, GBP."}
          - {name: inventory, description: "Stock and work in progress, GBP."}
          - {name: trade_debtors, description: "Amounts owed by customers, GBP."}
          - {name: total_debt, description: "Total borrowings, GBP."}
          - {name: net_worth, description: "Shareholders' funds, GBP."}
          - {name: employees, description: "Average number of employees."}
          - {name: sic_code, description: "Five-digit UK SIC 2007 industry code, as text."}
          - {name: has_guarantee, description: "True if a director's guarantee was held going into the review."}
          - {name: principal_years_in_trade, description: "Principal director's experience in the industry at the review, years."}
          - {name: principal_nationality, description: "Nationality of the principal director, ISO country code."}
          - {name: recoveries_transfer_date, description: "Date the facility was handed to Recoveries following a default after this review; null otherwise."}
          - {name: defaulted_12m, description: "Target. 1 if the business defaulted in the 12 months after review_date, else 0."}
      - name: account_transactions
        description: Current account postings, full history.
        columns:
          - {name: txn_id, description: "Key of the posting."}
          - {name: business_id, description: "Key of the account holder."}
          - {name: posted_date, description: "Date of the posting."}
          - {name: amount_pence, description: "Signed amount in pence; credits are positive."}
          - {name: txn_category, description: "SALES, PAYROLL, TAX, SUPPLIER, UNPAID_FEE or OTHER."}

models:
  - name: stg_reviews
    description: Reviews with tidied column names.
  - name: stg_transactions
    description: Postings with tidied column names.
  - name: int_cashflow
    description: Current account activity per review.
  - name: fct_review_features
    description: Training table for the 12-month overdraft default model, one row per review.
    columns:
      - name: review_id
        description: Key of the review.
        tests: [unique, not_null]
      - name: defaulted_12m
        description: Target. 1 if the business defaulted in the 12 months after the review.
