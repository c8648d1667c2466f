name: 'turbine_health'
version: '0.9.2'
config-version: 2
profile: 'ops_warehouse'

model-paths: ['models']
macro-paths: ['macros']

models:
  turbine_health:
    +materialized: view
    features:
      +materialized: table
      +schema: ml
