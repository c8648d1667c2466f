version: 2

sources:
  - name: assets
    tables:
      - name: turbines
        columns:
          - {name: turbine_id, description: "Turbine tag"}
          - {name: farm_id, description: "Wind farm the turbine belongs to"}
          - {name: rated_power, description: "Nameplate power, kW"}
          - {name: rotor_diameter, description: "Rotor diameter, m"}
          - {name: gear_ratio, description: "Design ratio of generator speed to rotor speed"}
          - {name: commissioned_date, description: "Date the turbine entered service"}
  - name: scada
    tables:
      - name: daily_summary
        description: "One row per turbine per calendar day, without gaps, from commissioning to the present"
        columns:
          - {name: turbine_id, description: "Turbine tag"}
          - {name: obs_date, description: "Day summarised; the model scores every turbine once this day has closed"}
          - {name: energy, description: "Energy generated in the day, kWh"}
          - {name: run_hours, description: "Time spent generating in the day, hours"}
          - {name: wind_mean, description: "Mean hub-height wind speed while generating, m/s"}
          - {name: wind_sd, description: "Mean ten-minute standard deviation of wind speed while generating, m/s"}
          - {name: wind_dir, description: "Prevailing wind direction, compass degrees (0-359)"}
          - {name: rotor_speed, description: "Mean rotor speed while generating, rpm"}
          - {name: gen_speed, description: "Mean generator speed while generating, rpm"}
          - {name: ambient_temp, description: "Mean outside air temperature, degrees Celsius"}
          - {name: oil_temp, description: "Mean gearbox sump oil temperature, degrees Celsius"}
          - {name: hss_bearing_temp, description: "Mean high-speed shaft bearing temperature, degrees Celsius"}
          - {name: cooler_outlet_temp, description: "Mean oil temperature at the cooler outlet, degrees Fahrenheit"}
          - {name: filter_inlet_pressure, description: "Mean oil pressure before the filter, bar gauge"}
          - {name: filter_outlet_pressure, description: "Mean oil pressure after the filter, bar gauge"}
          - {name: vib_rms, description: "RMS gearbox vibration velocity, mm/s"}
          - {name: vib_peak, description: "Peak gearbox vibration velocity, mm/s"}
          - {name: debris_count, description: "Number of ferrous particles detected in the oil during the day"}
          - {name: emergency_stops, description: "Number of emergency stops in the day"}
          - {name: last_oil_change_date, description: "Latest oil change on or before obs_date"}
          - {name: gearbox_failure_60d, description: "Target: 1 if the gearbox failed in the 60 days after obs_date, else 0"}

models:
  - name: stg_turbine_day
    description: "Daily SCADA summary with nameplate data attached"
  - name: gearbox_features
    description: "Inputs of the 60-day gearbox failure model, one row per turbine and day"
    columns:
      - name: turbine_id
        description: "Turbine tag"
        tests:
          - not_null
      - name: obs_date
        description: "Day at whose close the turbine is scored"
      - name: gearbox_failure_60d
        description: "Target: 1 if the gearbox failed in the 60 days after obs_date, else 0"
