name: 'turbine_gearbox'
version: '0.4.1'
config-version: 2
profile: 'fleet_duckdb'
model-paths: ['models']
macro-paths: ['macros']

models:
  turbine_gearbox:
    +materialized: view
    features:
      +materialized: table
