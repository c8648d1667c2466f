name: motor_claims_triage
version: "1.4.0"
config-version: 2
profile: claims_snowflake
model-paths: ["models"]

vars:
  history_years: 3
  new_policy_days: 30

models:
  motor_claims_triage:
    staging:
      +materialized: view
    intermediate:
      +materialized: ephemeral
    marts:
      +materialized: table
