name: lease_risk
version: "1.3.0"
config-version: 2
profile: lease_risk
model-paths: ["models"]

vars:
  bank_lookback_days: 180

models:
  lease_risk:
    staging:
      +materialized: view
    intermediate:
      +materialized: ephemeral
    marts:
      +materialized: table
