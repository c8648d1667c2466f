version: 2

sources:
  - name: ops
    tables:
      - name: scada_daily
        description: One row per turbine and calendar day, with no gaps. Turbines are scored at the end of obs_day.
        columns:
          - name: turbine_id
            description: Turbine identifier
          - name: obs_day
            description: Day the readings cover
          - name: wind_speed
            description: Mean hub-height wind speed, m/s
          - name: wind_speed_sd
            description: Standard deviation of hub-height wind speed, m/s
          - name: wind_dir
            description: Vector-mean wind direction, degrees from north (0-360)
          - name: nacelle_dir
            description: Vector-mean nacelle heading, degrees from north (0-360)
          - name: power_avg
            description: Mean active power, kW
          - name: energy
            description: Energy produced in the day, kWh
          - name: rotor_speed
            description: Mean rotor speed, rpm
          - name: run_time
            description: Time generating in the day, hours
          - name: oil_temp
            description: Mean gearbox sump oil temperature, degrees C
          - name: hss_brg_temp
            description: Mean high-speed shaft bearing temperature, degrees C
          - name: nacelle_temp
            description: Mean air temperature inside the nacelle, degrees C
          - name: vib_rms
            description: RMS gearbox vibration velocity, mm/s
          - name: vib_peak
            description: Peak gearbox vibration velocity, mm/s
          - name: filter_p_in
            description: Oil pressure before the filter, bar gauge
          - name: filter_p_out
            description: Oil pressure after the filter, bar gauge
          - name: trips
            description: Number of automatic shutdowns in the day
          - name: status_code
            description: Most frequent controller state of the day (100 producing, 210 grid outage, 305 icing, 420 low wind, 900 service)
          - name: gbx_fail_60d
            description: Target; 1 if the gearbox fails in the 60 days after obs_day
      - name: met_daily
        description: Site met mast, one row per site and day.
        columns:
          - name: site_id
            description: Wind farm identifier
          - name: obs_day
            description: Day the readings cover
          - name: met_temp
            description: Mean outside air temperature, kelvin
          - name: met_press
            description: Mean barometric pressure, hPa
      - name: turbines
        columns:
          - name: turbine_id
            description: Turbine identifier
          - name: site_id
            description: Wind farm identifier
          - name: rated_power
            description: Nameplate power, MW
          - name: rotor_diameter
            description: Rotor diameter, m
          - name: commissioned_on
            description: Date the turbine entered service
      - name: oil_samples
        columns:
          - name: turbine_id
            description: Turbine identifier
          - name: reported_on
            description: Date the laboratory delivered the result
          - name: iron
            description: Iron content of the gearbox oil, ppm

models:
  - name: gearbox_features
    description: Daily inputs for the 60-day gearbox failure model.
    columns:
      - name: turbine_id
        description: Turbine identifier
        tests:
          - not_null
      - name: gbx_fail_60d
        description: Target; 1 if the gearbox fails in the 60 days after obs_day
