name: gearbox_health
version: "0.4.0"
config-version: 2
profile: fleet_duckdb
model-paths: ["models"]
models:
  gearbox_health:
    +materialized: table
