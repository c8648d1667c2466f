name: 'turbine_reliability'
version: '0.8.2'
config-version: 2
profile: 'databricks_ops'

model-paths: ['models']
macro-paths: ['macros']

models:
  turbine_reliability:
    +file_format: delta
    staging:
      +materialized: view
    features:
      +materialized: table
