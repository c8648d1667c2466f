name: merchant_loan
version: "1.3.0"
config-version: 2
profile: snowflake_risk
model-paths: ["models"]

vars:
  bank_lookback_days: 90

models:
  merchant_loan:
    staging:
      +materialized: view
    marts:
      +materialized: table
