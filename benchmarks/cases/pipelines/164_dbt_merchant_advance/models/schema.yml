version: 2

sources:
  - name: lending
    tables:
      - name: applications
        description: Cash advance applications, with the fields as they stood at the decision.
        columns:
          - {name: id, description: Application key}
          - {name: merchant_id, description: Merchant key}
          - {name: decided_at, description: Timestamp of the credit decision}
          - {name: funded, description: True if the advance was paid out}
          - {name: incorporated_on, description: Date the business was incorporated}
          - {name: sector, description: Trade sector of the business}
          - {name: requested_amount, description: "Advance requested, GBP"}
          - {name: factor_rate, description: "List multiple of the advance to be repaid, quoted at application (e.g. 1.25)"}
          - {name: holdback_pct, description: "Share of card takings the merchant offers as repayment, percent"}
          - {name: declared_turnover, description: "Declared turnover, GBP per year"}
          - {name: premises_rent, description: "Rent on trading premises, GBP per month"}
          - {name: ccj_count, description: Number of county court judgments against the business at application}
          - {name: director_nationality, description: "Nationality of the guaranteeing director, ISO country code"}
          - {name: written_off, description: 1 if the advance was written off within 12 months of funding}
  - name: acquiring
    tables:
      - name: daily_settlements
        description: One row per merchant and settlement day.
        columns:
          - {name: merchant_id, description: Merchant key}
          - {name: settled_on, description: Settlement date}
          - {name: gross_amount, description: "Card sales settled, pence"}
          - {name: refund_amount, description: "Refunds settled, pence"}
          - {name: chargeback_amount, description: "Chargebacks debited on the day, pence"}
          - {name: txn_count, description: Number of card sales}
  - name: open_banking
    tables:
      - name: daily_balances
        description: One row per merchant and calendar day for the main business account.
        columns:
          - {name: merchant_id, description: Merchant key}
          - {name: balance_date, description: Calendar day}
          - {name: eod_balance, description: "End-of-day balance, GBP"}
          - {name: debits, description: "Money paid out on the day, GBP"}
          - {name: returned_items, description: Number of direct debits returned unpaid on the day}
  - name: registry
    tables:
      - name: filings
        description: Company registry filings, loaded nightly.
        columns:
          - {name: merchant_id, description: Merchant key}
          - {name: filing_type, description: "Kind of filing (CHARGE, OFFICER_RESIGNED, ACCOUNTS)"}
          - {name: filed_on, description: Date the filing was published}

models:
  - name: stg_applications
    description: Funded applications.
  - name: stg_settlements
    description: Daily card settlements.
  - name: int_trading
    description: Card trading summary per application.
  - name: int_banking
    description: Bank account summary per application.
  - name: int_filings
    description: Registry filing counts per application.
  - name: advance_features
    description: Training table for the write-off model, which is scored at the credit decision.
    columns:
      - name: application_id
        description: Application key
        tests: [unique, not_null]
      - name: decision_date
        description: Date of the credit decision
      - name: written_off
        description: Target. 1 if the advance was written off within 12 months of funding
