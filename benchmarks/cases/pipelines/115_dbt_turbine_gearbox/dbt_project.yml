name: gearbox_health
version: "0.4.1"
config-version: 2
profile: windfarm_duckdb

model-paths: ["models"]
macro-paths: ["macros"]

models:
  gearbox_health:
    +materialized: table
    staging:
      +materialized: view
