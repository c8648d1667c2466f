name: sme_underwriting
version: "1.3.0"
config-version: 2
profile: snowflake_risk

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
