name: 'card_behaviour'
version: '0.9.2'
config-version: 2
profile: 'bigquery_risk'
model-paths: ['models']
vars:
  windows: [3, 6]
models:
  card_behaviour:
    +materialized: view
