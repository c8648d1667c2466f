turbine_id: Turbine identifier.
site_id: Wind farm identifier.
day: Calendar day (UTC) that the row summarises.
gearbox_fail_30d: 1 if the gearbox failed in the 30 days following this day, else 0.
rated_kw: Nameplate power, kW.
rotor_diameter: Rotor diameter, m.
commissioned_on: Date the turbine entered service.
mast_temp: Daily mean outside air temperature at the met mast, degrees Fahrenheit.
mast_pressure: Daily mean barometric pressure at the met mast, hPa.
energy_kwh: Energy produced during the day, kWh.
run_hours: Hours spent generating during the day.
rotor_rpm: Mean rotor speed while generating, rpm.
generator_rpm: Mean generator speed while generating, rpm.
wind_mean: Mean nacelle wind speed, m/s.
wind_sd: Daily mean of the ten-minute standard deviations of wind speed, m/s.
emergency_stops: Number of emergency stops during the day.
hss_bearing_temp: Mean high-speed shaft bearing temperature, degrees Celsius.
oil_temp: Mean gearbox sump oil temperature, degrees Celsius.
vib_rms: RMS vibration velocity on the gearbox housing, mm/s.
vib_peak: Peak vibration velocity on the gearbox housing, mm/s.
filter_inlet_pressure: Mean oil pressure upstream of the filter, bar.
filter_outlet_pressure: Mean oil pressure downstream of the filter, bar.
debris_count: Ferrous particles counted by the in-line sensor during the day.
top_alarm_code: Most frequent controller alarm code of the day; 2104, 2105 and 2110 concern lubrication.
oil_changed: True if the gearbox oil was changed on this day.
