name: 'smb_underwriting'
version: '1.0.0'
config-version: 2
profile: 'lending'

model-paths: ['models']
macro-paths: ['macros']

models:
  smb_underwriting:
    +materialized: view
    features:
      +materialized: table
      +schema: ml
