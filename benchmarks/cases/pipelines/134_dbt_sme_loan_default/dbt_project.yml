name: sme_credit
version: "1.3.0"
config-version: 2
profile: sme_credit_snowflake

model-paths: ["models"]

models:
  sme_credit:
    staging:
      +materialized: view
    marts:
      +materialized: table
