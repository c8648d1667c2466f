name: home_water
version: "1.3.0"
config-version: 2
profile: pricing_snowflake
model-paths: ["models"]
vars:
  claims_lookback_years: 5
models:
  home_water:
    staging:
      +materialized: view
    intermediate:
      +materialized: ephemeral
    marts:
      +materialized: table
