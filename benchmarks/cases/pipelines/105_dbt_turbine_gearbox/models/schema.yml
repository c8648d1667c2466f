version: 2

sources:
  - name: ops
    tables:
      - name: turbines
        columns:
          - name: turbine_id
            description: Turbine identifier.
          - name: commissioned_on
            description: Date of commissioning.
          - name: rated_power
            description: Nameplate power, MW.
          - name: rotor_diameter
            description: Rotor diameter, m.
          - name: gear_ratio
            description: Design ratio of generator speed to rotor speed.
      - name: scada_daily
        description: One row per turbine per day.
        columns:
          - name: turbine_id
            description: Turbine identifier.
          - name: scada_date
            description: Day the readings cover. The model scores each turbine at the end of this day.
          - name: energy
            description: Energy generated during the day, kWh.
          - name: run_hours
            description: Time spent generating during the day, hours.
          - name: wind_mean
            description: Mean hub-height wind speed, m/s.
          - name: wind_std
            description: Standard deviation of hub-height wind speed, m/s.
          - name: wind_dir
            description: Prevailing wind direction, compass degrees from north (0 to 360).
          - name: nacelle_dir
            description: Prevailing nacelle heading, compass degrees from north (0 to 360).
          - name: rotor_speed
            description: Mean rotor speed, rpm.
          - name: gen_speed
            description: Mean generator speed, rpm.
          - name: air_pressure
            description: Mean barometric pressure, hPa.
          - name: ambient_temp
            description: Mean outside air temperature, degrees Celsius.
          - name: gbx_oil_temp
            description: Mean gearbox sump oil temperature, degrees Celsius.
          - name: hss_bearing_temp
            description: Mean high-speed shaft bearing temperature, degrees Celsius.
          - name: filter_inlet_pressure
            description: Mean oil gauge pressure before the filter, bar.
          - name: filter_outlet_pressure
            description: Mean oil gauge pressure after the filter, bar.
          - name: debris_count
            description: Number of metal particles counted by the inline oil sensor during the day.
          - name: vib_rms
            description: RMS vibration velocity of the gearbox housing, mm/s.
          - name: vib_peak
            description: Peak vibration velocity of the gearbox housing, mm/s.
          - name: trip_count
            description: Number of unplanned stops during the day.
          - name: gearbox_fail_60d
            description: Target. 1 if the gearbox fails in the 60 days after scada_date, else 0.
      - name: service_visits
        description: Every completed service visit, from commissioning to the present.
        columns:
          - name: turbine_id
            description: Turbine identifier.
          - name: visit_date
            description: Date the visit was completed and logged.
          - name: visit_type
            description: One of oil_change, borescope, repair.

models:
  - name: int_scada_rolling
    description: Daily SCADA rows with windowed aggregates.
  - name: int_service_asof
    description: Service history per turbine-day.
  - name: gearbox_daily_features
    description: Training set for predicting gearbox_fail_60d at the end of scada_date.
    columns:
      - name: turbine_id
        description: Turbine identifier.
        tests:
          - not_null
      - name: scada_date
        description: Scoring day.
      - name: gearbox_fail_60d
        description: Target. 1 if the gearbox fails in the 60 days after scada_date, else 0.
