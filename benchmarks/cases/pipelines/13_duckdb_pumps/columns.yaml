pump_id: Pump identifier
ts: Time of the hourly reading, UTC
fails_within_7d: 1 if the pump fails in the 7 days after the reading
rated_flow: Nameplate flow, litres per second
rated_power: Nameplate electrical input power, kW
rated_speed: Nameplate speed, rpm
commissioned_at: Time the pump entered service, UTC
completed_at: Time the maintenance job was completed, UTC
discharge_pressure: Outlet gauge pressure, bar
suction_pressure: Inlet gauge pressure, bar
density: Fluid density, kg/m3
flow: Measured flow, cubic metres per hour
motor_power: Electrical input power, kW
motor_current: Motor current, amperes
speed: Shaft speed, rpm
bearing_temp: Drive-end bearing temperature, degrees Celsius
winding_temp: Motor winding temperature, degrees Celsius
ambient_temp: Pump house air temperature, degrees Fahrenheit
vibration: RMS vibration velocity, mm/s
