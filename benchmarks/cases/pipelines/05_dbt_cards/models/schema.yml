version: 2

sources:
  - name: cards
    database: risk-prod
    schema: card_ledger
    tables:
      - name: statements
        columns:
          - {name: account_id, description: Card account identifier}
          - {name: statement_date, description: "Closing date of the monthly statement, when the account is scored"}
          - {name: closing_balance, description: "Balance at statement close, in US dollars"}
          - {name: credit_line, description: "Credit limit, in US dollars"}
          - {name: purchases, description: "Purchases on the statement, in US dollars"}
          - {name: cash_advances, description: "Cash withdrawals on the statement, in US dollars"}
          - {name: fees, description: "Fees on the statement, in US cents"}
          - {name: interest, description: "Interest on the statement, in US dollars"}
          - {name: payments, description: "Payments received on the statement, in US dollars"}
          - {name: minimum_due, description: "Minimum payment that fell due on the statement, in US dollars"}
          - {name: charged_off_6m, description: "Whether the account was charged off in the next six months (1 or 0); the target"}
      - name: accounts
        columns:
          - name: account_id
            description: Card account identifier
          - name: open_date
            description: Date the account was opened
          - name: stated_income
            description: Income stated by the cardholder, in US dollars per year
          - name: purchase_apr
            description: Annual interest rate on purchases, in percent
          - name: cash_apr
            description: Annual interest rate on cash advances, in percent
          - name: marital_status
            description: Marital status of the cardholder
          - name: acquisition_channel
            description: Marketing channel through which the account was opened

models:
  - name: fct_behaviour_features
    description: Monthly behavioural scoring inputs.
