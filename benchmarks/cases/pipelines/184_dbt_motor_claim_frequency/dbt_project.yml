name: motor_pricing
version: "2.3.0"
config-version: 2
profile: pricing_snowflake

model-paths: ["models"]

vars:
  claims_lookback_years: 5
  telematics_window_days: 180

models:
  motor_pricing:
    staging:
      +materialized: view
    intermediate:
      +materialized: ephemeral
    marts:
      +materialized: table
