version: 2

sources:
  - name: fleet
    tables:
      - name: scada_daily
        description: One row per turbine per day, without gaps.
        columns:
          - {name: turbine_id, description: "Turbine identifier."}
          - {name: log_date, description: "Operating day. The model is run at the end of this day."}
          - {name: energy, description: "Energy generated during the day, kWh."}
          - {name: run_hours, description: "Hours spent generating during the day."}
          - {name: wind_mean, description: "Mean hub-height wind speed, m/s."}
          - {name: wind_std, description: "Mean of the 10-minute standard deviations of wind speed, m/s."}
          - {name: amb_temp, description: "Mean outside air temperature, degrees Celsius."}
          - {name: baro, description: "Mean air pressure at the hub, hPa."}
          - {name: gbx_oil_temp, description: "Mean gearbox sump oil temperature, degrees Celsius."}
          - {name: hss_brg_temp, description: "Mean high-speed shaft bearing temperature, degrees Celsius."}
          - {name: oil_p_pump, description: "Mean oil pressure upstream of the filter, bar gauge."}
          - {name: oil_p_inlet, description: "Mean oil pressure downstream of the filter at the gearbox inlet, bar gauge."}
          - {name: gen_speed, description: "Mean generator speed while generating, rpm."}
          - {name: vib_rms, description: "Gearbox casing RMS vibration velocity, mm/s."}
          - {name: trip_count, description: "Number of automatic stops during the day."}
      - name: turbines
        columns:
          - {name: turbine_id, description: "Turbine identifier."}
          - {name: rated_power, description: "Nameplate power, MW."}
          - {name: rotor_diameter, description: "Rotor diameter, m."}
          - {name: commissioned_on, description: "Commissioning date."}
          - {name: vib_alarm_level, description: "Manufacturer's vibration alarm level, mm/s."}
      - name: oil_samples
        columns:
          - {name: turbine_id, description: "Turbine identifier."}
          - {name: reported_on, description: "Date the laboratory result was received."}
          - {name: iron, description: "Iron content of the oil, ppm."}
          - {name: viscosity_40, description: "Kinematic viscosity of the sample at 40 C, cSt."}
          - {name: viscosity_new, description: "Kinematic viscosity of the fresh oil at 40 C, cSt."}
      - name: failure_labels
        columns:
          - {name: turbine_id, description: "Turbine identifier."}
          - {name: log_date, description: "Operating day."}
          - {name: gearbox_fail_60d, description: "Target. 1 if the gearbox fails in the 60 days after log_date, else 0."}

models:
  - name: gearbox_features
    description: One row per turbine and day, for predicting gearbox_fail_60d at the end of log_date.
    columns:
      - name: turbine_id
        description: Turbine identifier.
        data_tests: [not_null]
      - name: gearbox_fail_60d
        description: Target. 1 if the gearbox fails in the 60 days after log_date, else 0.
