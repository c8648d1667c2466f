name: 'sme_overdraft'
version: '0.9.2'
config-version: 2
profile: 'credit_dwh'
model-paths: ['models']
macro-paths: ['macros']

models:
  sme_overdraft:
    +materialized: view
    marts:
      +materialized: table
