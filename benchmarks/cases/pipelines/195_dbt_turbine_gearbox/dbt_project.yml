name: 'wind_reliability'
version: '0.4.0'
config-version: 2
profile: 'lakehouse'

model-paths: ['models']

models:
  wind_reliability:
    +materialized: view
    features:
      +materialized: table
