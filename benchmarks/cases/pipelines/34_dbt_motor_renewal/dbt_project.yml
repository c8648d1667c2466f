name: motor_renewal
version: "1.4.0"
config-version: 2
profile: pricing_snowflake

model-paths: ["models"]

vars:
  claim_lookback_years: 5
  trip_lookback_days: 180

models:
  motor_renewal:
    staging:
      +materialized: view
    intermediate:
      +materialized: ephemeral
    marts:
      +materialized: table
