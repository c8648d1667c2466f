version: 2
sources:
  - name: ops
    tables:
      - name: scada_daily
        description: Daily SCADA roll-up, one row per turbine per day with no gaps.
        columns:
          - name: turbine_id
            description: Turbine tag
          - name: obs_day
            description: Operating day; the model runs just after this day ends
          - name: wind_speed
            description: Mean hub-height wind speed, m/s
          - name: wind_speed_sd
            description: Mean ten-minute standard deviation of wind speed, m/s
          - name: active_power
            description: Mean electrical output, kW
          - name: energy
            description: Energy exported during the day, kWh
          - name: rotor_speed
            description: Mean rotor speed, rpm
          - name: generator_speed
            description: Mean generator speed, rpm
          - name: oil_temp
            description: Mean gearbox sump temperature, degrees C
          - name: bearing_temp
            description: Mean high-speed bearing temperature, degrees C
          - name: nacelle_temp
            description: Mean nacelle air temperature, degrees C
          - name: ambient_temp
            description: Mean outside air temperature from the met mast, degrees F
          - name: filter_inlet_pressure
            description: Oil pressure before the filter, bar
          - name: filter_outlet_pressure
            description: Oil pressure after the filter, bar
          - name: vibration_rms
            description: Gearbox RMS vibration velocity, mm/s
          - name: vibration_peak
            description: Gearbox peak vibration velocity, mm/s
          - name: particle_count
            description: Ferrous particles counted in the oil line during the day
          - name: run_hours
            description: Time generating during the day, hours
          - name: emergency_stops
            description: Number of emergency stops during the day
          - name: gearbox_failure_60d
            description: 1 if the gearbox fails in the 60 days after obs_day
      - name: turbines
        description: Asset register.
        columns:
          - name: turbine_id
            description: Turbine tag
          - name: site_id
            description: Wind farm
          - name: rated_power
            description: Nameplate power, MW
          - name: rotor_diameter
            description: Rotor diameter, m
          - name: gear_ratio
            description: Design ratio of generator speed to rotor speed
          - name: commissioned_on
            description: Commissioning date
      - name: work_orders
        description: All completed maintenance jobs to date.
        columns:
          - name: turbine_id
            description: Turbine tag
          - name: job_type
            description: OIL_CHANGE, INSPECTION, GEARBOX_REPAIR or OTHER
          - name: completed_on
            description: Date the job was finished
          - name: job_cost
            description: Parts and labour, EUR
