name: wastewater_assets
version: '0.4.1'
config-version: 2
profile: lakehouse_duckdb
model-paths: [models]
macro-paths: [macros]
models:
  wastewater_assets:
    +materialized: table
    +tags: [ragging]
