version: 2
sources:
- name: scada
  schema: raw_scada
  tables:
  - name: turbine_daily
    description: Daily SCADA roll-up; exactly one row per turbine per calendar day.
    columns:
    - name: turbine_id
      description: Turbine tag
    - name: farm_id
      description: Wind farm tag
    - name: obs_date
      description: Day summarised; the prediction is made at the end of it
    - name: last_oil_change
      description: Date of the most recent gearbox oil change on or before obs_date
    - name: energy
      description: Energy produced in the day (kWh)
    - name: peak_power
      description: Highest ten-minute mean output in the day (kW)
    - name: run_minutes
      description: Minutes spent generating
    - name: wind_mean
      description: Mean hub-height wind speed (m/s)
    - name: wind_sd
      description: Mean ten-minute standard deviation of wind speed (m/s)
    - name: rotor_speed
      description: Mean rotor speed (rpm)
    - name: generator_speed
      description: Mean generator speed (rpm)
    - name: ambient_temp
      description: Mean outside air temperature (deg C)
    - name: barometric_pressure
      description: Mean air pressure (hPa)
    - name: sump_temp
      description: Mean gearbox sump oil temperature (deg C)
    - name: hss_bearing_temp
      description: Mean high-speed shaft bearing temperature (deg C)
    - name: oil_pressure
      description: Mean oil pump outlet pressure (bar)
    - name: filter_dp
      description: Mean pressure drop across the oil filter (kPa)
    - name: vibration
      description: Gearbox casing RMS vibration velocity (mm/s)
    - name: emergency_stops
      description: Number of emergency stops in the day
    - name: top_alarm
      description: Controller code of the day's most frequent alarm (11xx pitch, 21xx gearbox, 31xx yaw, 41xx grid); null if none
    - name: gearbox_failure_60d
      description: 1 if the gearbox fails in the 60 days after obs_date, else 0
  - name: turbines
    description: Asset register.
    columns:
    - name: turbine_id
      description: Turbine tag
    - name: commissioned_on
      description: Commissioning date
    - name: rated_power
      description: Nameplate rating (MW)
    - name: rotor_diameter
      description: Rotor diameter (m)
    - name: gear_ratio
      description: Generator revolutions per rotor revolution
  - name: oil_reports
    description: Laboratory oil analyses. The whole fleet runs ISO VG 320.
    columns:
    - name: turbine_id
      description: Turbine tag
    - name: reported_on
      description: Date the laboratory result was received
    - name: iron
      description: Iron content (ppm)
    - name: copper
      description: Copper content (ppm)
    - name: water
      description: Water content (ppm)
    - name: viscosity
      description: Kinematic viscosity at 40 deg C (cSt)
