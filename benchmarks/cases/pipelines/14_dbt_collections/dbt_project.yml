name: collections
version: '1.0.0'
config-version: 2
profile: collections
model-paths: ['models']
models:
  collections:
    staging:
      +materialized: view
    marts:
      +materialized: table
