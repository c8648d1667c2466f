name: turbine_gearbox
version: 0.4.2
config-version: 2
profile: fleet_databricks
model-paths:
  - models
macro-paths:
  - macros
models:
  turbine_gearbox:
    intermediate:
      +materialized: ephemeral
    features:
      +materialized: table
      +file_format: delta
