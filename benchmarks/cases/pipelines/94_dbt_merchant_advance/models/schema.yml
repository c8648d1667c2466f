version: 2

sources:
  - name: capital
    tables:
      - name: advances
        description: One row per funded merchant cash advance.
        columns:
          - name: advance_id
            description: Key of the advance.
          - name: merchant_id
            description: Key of the merchant.
          - name: underwritten_on
            description: Date the request was scored, before funding.
          - name: advance_amount
            description: Amount requested, US dollars.
          - name: factor_rate
            description: Total to be repaid as a multiple of the advance (e.g. 1.25), from the plan the merchant applied for.
          - name: holdback_pct
            description: Share of daily card sales to be withheld under that plan, percent (0-100).
          - name: stated_annual_revenue
            description: Revenue stated on the application, US dollars per year.
          - name: monthly_rent
            description: Premises rent stated on the application, US dollars per month.
          - name: other_debt_balance
            description: Other business debt outstanding at application, US dollars.
          - name: bank_balance
            description: Average bank balance over the three statements before application, US dollars.
          - name: nsf_count
            description: Number of insufficient-funds items on those three statements.
          - name: business_started_on
            description: Date the business began trading.
          - name: owner_fico
            description: FICO score of the guaranteeing owner at application (300-850).
          - name: owner_birth_country
            description: Country of birth of the guaranteeing owner, ISO 3166 alpha-2, from identity checks.
          - name: owner_stake_pct
            description: Share of the business held by the guaranteeing owner at application, percent (0-100).
          - name: location_count
            description: Number of trading locations at application.
          - name: employee_count
            description: Number of employees at application.
          - name: servicing_queue
            description: Queue that now handles the advance (STANDARD, WATCH, WORKOUT); reassigned when remittances fall behind.
          - name: charged_off
            description: Target. 1 if the advance was charged off within 12 months of funding, else 0.
  - name: payments
    tables:
      - name: daily_settlements
        description: One row per merchant per day; rows are final at the end of the day.
        columns:
          - name: merchant_id
            description: Key of the merchant.
          - name: settled_on
            description: Settlement date.
          - name: gross_sales
            description: Card sales settled that day, US cents.
          - name: online_sales
            description: Card-not-present part of gross_sales, US cents.
          - name: refund_total
            description: Refunds issued that day, US cents.
          - name: chargeback_total
            description: Chargebacks debited that day, US cents.
          - name: txn_count
            description: Number of approved card transactions.
          - name: declined_count
            description: Number of declined card transactions.

models:
  - name: fct_advance_features
    description: Training table of the charge-off model, which scores each request on underwritten_on.
    columns:
      - name: advance_id
        description: Key of the advance.
        tests: [unique, not_null]
      - name: charged_off
        description: Target. 1 if the advance was charged off within 12 months of funding, else 0.
        tests:
          - accepted_values:
              values: [0, 1]
