name: invoice_risk
version: "0.9.2"
config-version: 2
profile: lending_postgres
model-paths: ["models"]
macro-paths: ["macros"]

models:
  invoice_risk:
    +materialized: table
    +schema: risk
