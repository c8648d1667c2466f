name: readmission
version: "1.0.0"
config-version: 2
profile: readmission
model-paths: ["models"]
macro-paths: ["macros"]

models:
  readmission:
    +materialized: view
    marts:
      +materialized: table
