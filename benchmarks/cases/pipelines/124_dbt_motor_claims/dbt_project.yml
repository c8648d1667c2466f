name: motor_pricing
version: "1.3.0"
config-version: 2
profile: pricing_snowflake
model-paths: ["models"]

vars:
  claims_lookback_years: 5

models:
  motor_pricing:
    staging:
      +materialized: view
    marts:
      +materialized: table
