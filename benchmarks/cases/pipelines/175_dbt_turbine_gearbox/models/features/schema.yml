version: 2
models:
  - name: fct_gearbox_features
    description: Inputs to the gearbox early-warning model, one row per turbine and day.
    columns:
      - name: turbine_id
        description: Turbine tag
        tests:
          - not_null
      - name: obs_day
        description: Operating day being scored
      - name: gearbox_failure_60d
        description: Label. 1 if the gearbox fails in the 60 days after obs_day
