version: 2

models:
  - name: gearbox_features
    description: One row per turbine-day for the gearbox early-warning model.
    columns:
      - name: turbine_id
        description: Turbine identifier
        tests: [not_null]
      - name: scada_date
        description: Operating day; the model scores at the end of this day
      - name: air_density
        description: Air density, kg/m3
      - name: rotor_torque_knm
        description: Approximate low-speed shaft torque, kN m
      - name: filter_pressure_drop
        description: Pressure drop across the oil filter, bar
      - name: gearbox_failure_60d
        description: Target. 1 if the gearbox failed in the 60 days after scada_date, else 0
