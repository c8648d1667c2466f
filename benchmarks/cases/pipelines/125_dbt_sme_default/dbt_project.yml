name: 'sme_origination'
version: '0.8.2'
config-version: 2
profile: 'credit_lakehouse'

model-paths: ['models']
clean-targets: ['target', 'dbt_packages']

models:
  sme_origination:
    intermediate:
      +materialized: ephemeral
    features:
      +materialized: table
      +schema: ml
