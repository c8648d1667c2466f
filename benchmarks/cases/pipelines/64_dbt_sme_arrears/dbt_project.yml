name: sme_early_warning
version: "1.3.0"
config-version: 2
profile: lending_warehouse
model-paths: ["models"]

vars:
  bank_lookback_days: 90

models:
  sme_early_warning:
    staging:
      +materialized: view
    marts:
      +materialized: table
