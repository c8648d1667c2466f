version: 2

sources:
  - name: scada
    tables:
      - name: daily_summary
        description: Ten-minute SCADA rolled up to one row per turbine per day, with no missing days.
        columns:
          - {name: turbine_id, description: "Turbine identifier"}
          - {name: scada_date, description: "Operating day; the model scores at the end of this day"}
          - {name: wind_speed, description: "Mean hub-height wind speed, m/s"}
          - {name: wind_speed_sd, description: "Mean ten-minute standard deviation of wind speed, m/s"}
          - {name: active_power, description: "Mean active power, kW"}
          - {name: rotor_speed, description: "Mean rotor speed, rpm"}
          - {name: generator_speed, description: "Mean generator shaft speed, rpm"}
          - {name: ambient_temp, description: "Mean outside air temperature, degrees C"}
          - {name: air_pressure, description: "Mean barometric pressure, hPa"}
          - {name: oil_temp, description: "Mean gearbox sump oil temperature, degrees C"}
          - {name: hss_bearing_temp, description: "Mean high-speed shaft bearing temperature, degrees C"}
          - {name: filter_inlet_pressure, description: "Oil pressure upstream of the filter, bar gauge"}
          - {name: filter_outlet_pressure, description: "Oil pressure downstream of the filter, bar gauge"}
          - {name: vibration_rms, description: "Gearbox casing vibration velocity RMS, mm/s"}
          - {name: debris_count, description: "Number of ferrous particles counted in the oil line during the day"}
          - {name: run_time, description: "Time spent generating during the day, minutes"}
          - {name: emergency_stops, description: "Number of emergency stops during the day"}
  - name: assets
    tables:
      - name: turbines
        description: Asset register.
        columns:
          - {name: turbine_id, description: "Turbine identifier"}
          - {name: rated_power, description: "Nameplate capacity, MW"}
          - {name: rotor_diameter, description: "Rotor diameter, m"}
          - {name: gear_ratio, description: "Design ratio of generator speed to rotor speed"}
          - {name: commissioned_on, description: "Commissioning date"}
      - name: work_orders
        description: All completed maintenance jobs.
        columns:
          - {name: turbine_id, description: "Turbine identifier"}
          - {name: job_type, description: "OIL_CHANGE, BORESCOPE, FILTER or OTHER"}
          - {name: completed_on, description: "Date the job was completed"}
      - name: failure_labels
        description: Labels maintained by reliability engineering.
        columns:
          - {name: turbine_id, description: "Turbine identifier"}
          - {name: scada_date, description: "Operating day"}
          - {name: gearbox_failure_60d, description: "1 if the gearbox failed in the 60 days after scada_date, else 0"}

models:
  - name: stg_turbine_day
    description: Daily SCADA with nameplate data and labels attached.
  - name: stg_oil_service
    description: Gearbox service dates for each turbine-day.
