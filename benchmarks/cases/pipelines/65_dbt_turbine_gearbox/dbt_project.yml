name: 'drivetrain_health'
version: '0.4.2'
config-version: 2
profile: 'scada_duckdb'
model-paths: ['models']
macro-paths: ['macros']
models:
  drivetrain_health:
    intermediate:
      +materialized: ephemeral
    features:
      +materialized: table
