name: 'pet_renewal_pricing'
version: '0.9.2'
config-version: 2
profile: 'pricing_postgres'

model-paths: ['models']
clean-targets: ['target', 'dbt_packages']

models:
  pet_renewal_pricing:
    +materialized: view
    features:
      +schema: ml
