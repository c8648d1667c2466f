name: 'wind_reliability'
version: '0.4.1'
config-version: 2
profile: 'wind_duckdb'
model-paths: ['models']

vars:
  gas_constant_air: 287.05   # J/(kg K)

models:
  wind_reliability:
    +materialized: view
    features:
      +materialized: table
