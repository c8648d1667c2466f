name: merchant_advance
version: "0.8.0"
config-version: 2
profile: risk_lakehouse
model-paths: ["models"]
models:
  merchant_advance:
    +materialized: view
    features:
      +materialized: table
      +tags: ["underwriting"]
