name: subrogation
version: "1.3.0"
config-version: 2
profile: claims_snowflake
model-paths: ["models"]
vars:
  triage_day: 30
models:
  subrogation:
    staging:
      +materialized: view
    intermediate:
      +materialized: ephemeral
    marts:
      +materialized: table
