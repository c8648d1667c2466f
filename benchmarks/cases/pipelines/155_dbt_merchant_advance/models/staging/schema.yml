version: 2

sources:
  - name: acquiring
    tables:
      - name: daily_settlements
        columns:
          - name: merchant_id
            description: Merchant account number.
          - name: business_date
            description: Processing day. One row per merchant per calendar day.
          - name: gross_sales
            description: Approved card sales for the day, in US cents.
          - name: refunds
            description: Refunds issued on the day, in US cents.
          - name: chargeback_amount
            description: Chargebacks posted on the day, in US cents.
          - name: online_sales
            description: Card-not-present part of gross_sales, in US cents.
          - name: txn_count
            description: Number of approved transactions.
          - name: declined_count
            description: Number of declined authorisations.
      - name: merchants
        columns:
          - name: merchant_id
            description: Merchant account number.
          - name: incorporated_on
            description: Date the business was formed.
          - name: mcc
            description: Four-digit merchant category code assigned at onboarding.
          - name: owner_birth_country
            description: Country of birth of the principal owner (ISO alpha-2), from KYC.
  - name: lending
    tables:
      - name: advances
        columns:
          - name: advance_id
            description: Cash advance key.
          - name: merchant_id
            description: Merchant account number.
          - name: offer_date
            description: Date the advance was underwritten and offered.
          - name: principal
            description: Amount offered, in US dollars.
          - name: factor_rate
            description: Multiple of principal to be paid back, such as 1.25.
          - name: holdback_pct
            description: Share of daily card sales withheld as repayment, in percent (5 to 25).
          - name: bank_balance
            description: Business bank balance on the statement supplied with the application, in US dollars.
          - name: monthly_rent
            description: Rent on the premises stated in the application, in US dollars per month.
          - name: guarantor_score
            description: Bureau score of the guarantor at application (300 to 850).
          - name: remitted_to_date
            description: Total collected on this advance as of the latest nightly load, in US dollars.
          - name: repaid_date
            description: Date the advance was paid in full; null otherwise.
          - name: written_off
            description: 1 if the advance was written off within 12 months of funding.

models:
  - name: stg_settlements
    description: Daily card settlement totals per merchant.
