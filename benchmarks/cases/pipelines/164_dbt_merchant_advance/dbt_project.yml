name: merchant_advance
version: "1.3.0"
config-version: 2
profile: snowflake_risk
model-paths: ["models"]
macro-paths: ["macros"]

vars:
  sales_window_days: 90

models:
  merchant_advance:
    staging:
      +materialized: view
    intermediate:
      +materialized: ephemeral
    marts:
      +materialized: table
