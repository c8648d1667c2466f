name: sme_credit
version: "1.0.0"
config-version: 2
profile: sme_credit
model-paths: ["models"]
macro-paths: ["macros"]

models:
  sme_credit:
    +materialized: view
    marts:
      +materialized: table
