version: 2
models:
  - name: readmission_features
    description: One row per discharge, input to the readmission model.
    columns:
      - name: encounter_id
        description: Hospital stay identifier
        tests: [unique, not_null]
      - name: readmitted_30d
        description: Whether the patient was readmitted within 30 days (1 or 0); the target
