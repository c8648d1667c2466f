turbine_id: Turbine asset tag.
farm_id: Wind farm identifier.
scada_date: Operating day (UTC). The prediction is made at the end of this day.
rated_power_kw: Nameplate power, kW.
rotor_diameter_m: Rotor diameter, m.
gear_ratio: Nominal gearbox ratio (generator speed over rotor speed).
commissioned_on: Date the turbine entered service.
energy_kwh: Energy produced during the day, kWh.
power_mean_kw: Mean active power while running, kW.
setpoint: Mean active power limit set by the grid controller during the day, MW.
run_minutes: Minutes spent generating during the day.
wind_mean_ms: Mean hub-height wind speed, m/s.
wind_sd_ms: Daily mean of the ten-minute standard deviation of wind speed, m/s.
wind_max_ms: Highest three-second gust, m/s.
air_pressure_hpa: Mean barometric pressure, hPa.
ambient_temp_c: Mean outside air temperature, degrees Celsius.
nacelle_temp_c: Mean nacelle air temperature, degrees Celsius.
bearing_temp_c: Mean high-speed shaft bearing temperature, degrees Celsius.
oil_temp_c: Mean gearbox oil temperature at the sump (cooler inlet), degrees Celsius.
cooler_outlet_temp: Mean oil temperature at the cooler outlet, degrees Fahrenheit.
rotor_rpm: Mean rotor speed while running, rpm.
generator_rpm: Mean generator speed while running, rpm.
vib_rms: RMS vibration velocity at the gearbox housing, mm/s.
vib_peak: Peak vibration velocity at the gearbox housing, mm/s.
filter_inlet_bar: Oil pressure before the inline filter, bar.
filter_outlet_bar: Oil pressure after the inline filter, bar.
emergency_stops: Number of emergency stops during the day.
starts: Number of starts during the day.
top_alarm: Controller code of the day's most frequent alarm (1000s grid, 2000s pitch, 3000s drivetrain, 4000s yaw); null if none.
reported_on: Date the laboratory released the oil sample result.
iron_ppm: Iron in the oil sample, ppm.
viscosity_cst: Measured viscosity at 40 C, cSt.
nominal_viscosity_cst: Viscosity of new oil of the same grade at 40 C, cSt.
gearbox_fail_60d: 1 if the gearbox failed in the 60 days after the operating day, else 0.
