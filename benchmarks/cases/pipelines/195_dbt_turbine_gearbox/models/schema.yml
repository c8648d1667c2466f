version: 2
sources:
- name: scada
  tables:
  - name: daily_summary
    description: One row per turbine and day.
    columns:
    - name: turbine_id
      description: Turbine identifier
    - name: obs_date
      description: Day of operation; the model is scored at the end of this day
    - name: energy
      description: Energy produced in the day, kWh
    - name: run_hours
      description: Time spent generating in the day, hours
    - name: wind_speed
      description: Mean hub-height wind speed while generating, m/s
    - name: wind_speed_sd
      description: Mean 10-minute standard deviation of wind speed, m/s
    - name: rotor_speed
      description: Mean rotor speed while generating, rpm
    - name: generator_speed
      description: Mean generator speed while generating, rpm
    - name: oil_temp
      description: Mean gearbox sump temperature, degrees C
    - name: bearing_temp
      description: Mean high-speed bearing temperature, degrees C
    - name: ambient_temp
      description: Mean outside air temperature, degrees C
    - name: air_pressure
      description: Mean air pressure, hPa
    - name: filter_inlet_pressure
      description: Oil pressure before the filter, bar
    - name: filter_outlet_pressure
      description: Oil pressure after the filter, bar
    - name: vibration_rms
      description: Gearbox casing vibration velocity, mm/s RMS
    - name: emergency_stops
      description: Number of emergency stops in the day
- name: assets
  tables:
  - name: turbines
    description: Asset register.
    columns:
    - name: turbine_id
      description: Turbine identifier
    - name: site_id
      description: Wind farm identifier
    - name: rated_power
      description: Nameplate power, MW
    - name: rotor_diameter
      description: Rotor diameter, m
    - name: gear_ratio
      description: Design ratio of generator speed to rotor speed
    - name: commissioned_on
      description: Commissioning date
  - name: oil_samples
    description: Laboratory oil analyses.
    columns:
    - name: turbine_id
      description: Turbine identifier
    - name: reported_on
      description: Date the lab report was received
    - name: iron
      description: Iron content, ppm
    - name: viscosity
      description: Measured viscosity at 40 C, cSt
    - name: nominal_viscosity
      description: Viscosity of the fresh oil at 40 C, cSt
  - name: failure_labels
    description: One row per turbine and day.
    columns:
    - name: turbine_id
      description: Turbine identifier
    - name: obs_date
      description: Day of operation
    - name: gearbox_failure_60d
      description: 1 if the gearbox fails in the 60 days after obs_date
models:
- name: stg_turbine_days
  description: Daily SCADA with asset details.
- name: stg_oil_asof
  description: Most recent oil report for each turbine day.
- name: gearbox_features
  description: Inputs to the gearbox failure model, one row per turbine and day.
  columns:
  - name: turbine_id
    description: Turbine identifier
  - name: obs_date
    description: Scoring day
  - name: gearbox_failure_60d
    description: Target. 1 if the gearbox fails in the 60 days after obs_date
