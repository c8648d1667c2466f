name: sme_underwriting
version: "1.4.0"
config-version: 2
profile: lending_snowflake

model-paths: ["models"]

vars:
  bank_lookback_days: 180

models:
  sme_underwriting:
    staging:
      +materialized: view
    intermediate:
      +materialized: ephemeral
    marts:
      +materialized: table
