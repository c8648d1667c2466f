name: dialysis
version: '1.0.0'
config-version: 2
profile: dialysis
model-paths: ['models']
models:
  dialysis:
    staging:
      +materialized: view
    marts:
      +materialized: table
