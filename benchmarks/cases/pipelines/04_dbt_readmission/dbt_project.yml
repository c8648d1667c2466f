name: readmission
version: "1.3.0"
config-version: 2
profile: clinical_dw
model-paths: ["models"]
macro-paths: ["macros"]
vars:
  polypharmacy_threshold: 5
  cohort_start: "2020-01-01"
models:
  readmission:
    staging:
      +materialized: view
    marts:
      +materialized: table
