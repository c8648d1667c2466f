name: motor_renewal
version: "1.4.0"
config-version: 2
profile: pricing_snowflake
model-paths: ["models"]
vars:
  claims_lookback_years: 5
models:
  motor_renewal:
    staging:
      +materialized: view
    marts:
      +materialized: table
