version: 2

sources:
  - name: scada
    tables:
      - name: daily_log
        columns:
          - name: pump_id
            description: "Pump asset identifier."
          - name: log_date
            description: "Calendar day covered by the log. The prediction is made at the end of this day."
          - name: run_minutes
            description: "Minutes the pump ran that day."
          - name: starts
            description: "Motor starts that day."
          - name: trips
            description: "Overload trips that day."
          - name: energy_kwh
            description: "Electrical energy used that day, kWh."
          - name: pumped_m3
            description: "Volume pumped that day, cubic metres."
          - name: mean_amps
            description: "Mean motor current while running, A."
          - name: peak_amps
            description: "Highest motor current that day excluding inrush, A."
          - name: discharge_pressure
            description: "Mean differential pressure across the pump while running, bar."
          - name: max_level_m
            description: "Highest wet well level that day, metres above the well floor."
          - name: winding_temp
            description: "Highest winding temperature that day, degrees C."
          - name: last_alarm_code
            description: "Last controller alarm of the day: 0 none, 11 seal leak, 23 door open, 37 overload, 52 comms lost, 64 mains failure."
          - name: blocked_next_7d
            description: "Target. 1 if the pump was lifted to clear a blockage in the 7 days after log_date, else 0."
      - name: pump
        columns:
          - name: pump_id
            description: "Pump asset identifier; a replacement pump gets a new one."
          - name: station_id
            description: "Pumping station identifier."
          - name: installed_on
            description: "Installation date."
          - name: rated_amps
            description: "Nameplate full-load current, A."
          - name: duty_flow
            description: "Design duty flow, litres per second."
          - name: duty_head
            description: "Design duty head, metres of water."
          - name: free_passage_mm
            description: "Largest sphere the impeller passes, mm."
          - name: outlet_dia_mm
            description: "Internal diameter of the discharge pipe, mm."
          - name: impeller_type
            description: "One of vortex, channel, screw, chopper."
          - name: spill_level_m
            description: "Overflow weir level, metres above the well floor."
          - name: winding_limit
            description: "Permitted winding temperature, degrees C."
      - name: weather
        columns:
          - name: station_id
            description: "Pumping station identifier."
          - name: weather_date
            description: "Calendar day."
          - name: rain_mm
            description: "Rain observed over the catchment that day, mm."
          - name: rain_forecast_mm
            description: "Rain forecast for the following 72 hours, as issued at 18:00 on weather_date, mm."
      - name: job
        columns:
          - name: station_id
            description: "Pumping station identifier."
          - name: job_type
            description: "One of well_clean, service, electrical, unblock."
          - name: completed_on
            description: "Date the job was completed."

models:
  - name: blockage_features
    description: One row per sewage pump per day.
