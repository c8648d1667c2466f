version: 2

sources:
  - name: fleet
    tables:
      - name: scada_daily
        description: One row per turbine per calendar day, with no gaps.
        columns:
          - name: turbine_id
            description: Turbine tag.
          - name: obs_date
            description: Day summarised; the prediction is made at the end of this day.
          - name: power_kw
            description: Mean active power, kW.
          - name: peak_power_kw
            description: Highest ten-minute active power of the day, kW.
          - name: wind_ms
            description: Mean hub-height wind speed, m/s.
          - name: wind_sd_ms
            description: Mean ten-minute standard deviation of wind speed, m/s.
          - name: wind_dir_deg
            description: Circular mean wind direction, degrees from north (0 to 360).
          - name: nacelle_dir_deg
            description: Circular mean nacelle heading, degrees from north (0 to 360).
          - name: rotor_rpm
            description: Mean rotor speed, revolutions per minute.
          - name: generator_rpm
            description: Mean generator speed, revolutions per minute.
          - name: ambient_c
            description: Mean outside air temperature, degrees Celsius.
          - name: pressure_hpa
            description: Mean air pressure, hPa.
          - name: oil_temp_c
            description: Mean gearbox sump temperature, degrees Celsius.
          - name: bearing_temp_c
            description: Mean high-speed bearing temperature, degrees Celsius.
          - name: filter_in_bar
            description: Oil pressure upstream of the filter, bar.
          - name: filter_out_bar
            description: Oil pressure downstream of the filter, bar.
          - name: vib_rms
            description: RMS gearbox vibration velocity, mm/s.
          - name: vib_peak
            description: Peak gearbox vibration velocity, mm/s.
          - name: debris_count
            description: Metal particles counted in the oil line during the day.
          - name: run_minutes
            description: Time generating during the day, minutes.
          - name: emergency_stops
            description: Number of emergency stops during the day.
          - name: last_oil_change_on
            description: Date of the latest oil change on or before obs_date.
          - name: gearbox_fault_30d
            description: Target. 1 if the gearbox needed unplanned repair in the 30 days after obs_date, else 0.
      - name: turbines
        description: Nameplate data.
        columns:
          - name: turbine_id
            description: Turbine tag.
          - name: rated_power_mw
            description: Nameplate power, MW.
          - name: rotor_diameter_m
            description: Rotor diameter, metres.
          - name: gear_ratio
            description: Design ratio of generator speed to rotor speed.
          - name: commissioned_on
            description: Date the turbine entered service.
          - name: oil_alarm_limit_f
            description: Manufacturer's sump temperature alarm limit, degrees Fahrenheit.

models:
  - name: turbine_days
    description: Daily SCADA joined to nameplate data.
  - name: gearbox_features
    description: Inputs and label for the 30-day gearbox fault model.
    columns:
      - name: turbine_id
        description: Turbine tag.
        tests:
          - not_null
      - name: obs_date
        description: Day scored.
      - name: gearbox_fault_30d
        description: Target. Unplanned gearbox repair in the following 30 days.
