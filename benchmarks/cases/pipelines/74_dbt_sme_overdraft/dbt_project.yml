name: sme_overdraft
version: "1.3.0"
config-version: 2
profile: credit_snowflake
model-paths: ["models"]

vars:
  lookback_days: 90

models:
  sme_overdraft:
    staging:
      +materialized: view
    intermediate:
      +materialized: view
    marts:
      +materialized: table
