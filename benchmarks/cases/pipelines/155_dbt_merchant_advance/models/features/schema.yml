version: 2

models:
  - name: merchant_trading
    description: Card trading aggregates over the 180 days before each offer.
  - name: advance_features
    description: >
      One row per funded merchant cash advance. Input to the write-off model,
      which runs on Databricks on the morning of offer_date.
    columns:
      - name: advance_id
        description: Cash advance key.
        data_tests:
          - unique
      - name: written_off
        description: Label. 1 if the advance was written off within 12 months of funding.
