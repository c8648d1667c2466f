version: 2

sources:
  - name: lending
    schema: raw_lending
    tables:
      - name: applications
        description: Funded SME term loan applications, 2018-2023, frozen as they stood at the credit decision, plus the outcome.
        columns:
          - {name: application_id, description: Application identifier}
          - {name: company_id, description: Company registration number}
          - {name: decision_date, description: Date of the credit decision; the model is run that morning}
          - {name: incorporated_on, description: Date the company was incorporated}
          - {name: nace_code, description: "Four-digit NACE industry code, as text"}
          - {name: requested_amt, description: "Loan amount requested, EUR"}
          - {name: term, description: "Requested term, months"}
          - {name: quoted_rate, description: "Annual list rate quoted before underwriting, as a fraction (0.085 = 8.5%)"}
          - {name: collateral_val, description: "Value of the security offered, EUR"}
          - {name: has_guarantee, description: True if a personal guarantee is offered}
          - {name: principal_cob, description: "Country of birth of the principal owner, ISO 3166 alpha-2"}
          - {name: default_18m, description: Target; 1 if the loan defaults within 18 months of the decision}
      - name: filed_accounts
        description: Annual accounts from the company register, one row per filing.
        columns:
          - {name: company_id, description: Company registration number}
          - {name: period_end, description: Last day of the financial year}
          - {name: filed_on, description: Date the accounts became available on the register}
          - {name: turnover, description: "Annual sales, EUR thousands"}
          - {name: turnover_prior, description: "Annual sales of the year before, EUR thousands"}
          - {name: ebitda, description: "Annual EBITDA, EUR thousands"}
          - {name: interest_expense, description: "Annual interest expense, EUR thousands"}
          - {name: current_assets, description: "Current assets at period end, EUR thousands"}
          - {name: current_liabilities, description: "Current liabilities at period end, EUR thousands"}
          - {name: inventory, description: "Inventory at period end, EUR thousands"}
          - {name: receivables, description: "Trade receivables at period end, EUR thousands"}
          - {name: cash, description: "Cash at period end, EUR thousands"}
          - {name: total_debt, description: "Interest-bearing debt at period end, EUR thousands"}
          - {name: total_assets, description: "Total assets at period end, EUR thousands"}
          - {name: equity, description: "Shareholders' funds at period end, EUR thousands"}
          - {name: headcount, description: Average number of employees in the year}
      - name: bank_daily
        description: Open banking feed, one row per company and calendar day.
        columns:
          - {name: company_id, description: Company registration number}
          - {name: balance_date, description: Calendar day}
          - {name: eod_balance, description: "End-of-day balance over all current accounts, EUR"}
          - {name: credits, description: "Money paid in that day, EUR"}
          - {name: debits, description: "Money paid out that day, EUR, positive"}
      - name: court_judgments
        description: Debt judgments against companies, refreshed weekly up to the present.
        columns:
          - {name: company_id, description: Company registration number}
          - {name: registered_on, description: Date the judgment was registered}

models:
  - name: stg_applications
    description: Applications with tidied column names.
  - name: fct_application_features
    description: Model input for the SME probability-of-default model, one row per application.
    columns:
      - name: application_id
        description: Application identifier
        tests: [unique, not_null]
      - name: default_18m
        description: Target; 1 if the loan defaults within 18 months of the decision
