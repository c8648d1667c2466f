TurbineId: Turbine asset number
ObsDate: Calendar day summarised; every turbine has one row for every day, scored at the end of that day
EnergyOut: Energy generated during the day, kWh
PeakPower: Highest ten-minute average output of the day, kW
RatedPower: Nameplate power, MW
RunMinutes: Time spent generating during the day, minutes
WindMean: Mean hub-height wind speed, m/s
WindStd: Standard deviation of hub-height wind speed, m/s
RotorSpeed: Mean rotor speed, rpm
RotorDiameter: Rotor diameter, m
BaroPressure: Mean barometric pressure, hPa
AmbientTemp: Mean outside air temperature, degrees Celsius
OilTemp: Mean gearbox sump oil temperature, degrees Celsius
HssBearingTemp: Mean high-speed shaft bearing temperature, degrees Celsius
OilTripTemp: Manufacturer's oil temperature shutdown limit, degrees Fahrenheit
FilterInlet: Oil pressure upstream of the filter, bar
FilterOutlet: Oil pressure downstream of the filter, bar
VibPeak: Peak gearbox vibration velocity, mm/s
VibRms: RMS gearbox vibration velocity, mm/s
EmergencyStops: Number of emergency stops during the day
Starts: Number of start-ups during the day
CommissionedOn: Date the turbine entered service
SiteType: ONSHORE or OFFSHORE
NominalViscosity: Viscosity of the specified oil grade at 40 C, cSt
IronPpm: Iron content of the oil sample, ppm
Viscosity: Measured viscosity of the oil sample at 40 C, cSt
ReportedOn: Date the laboratory delivered the oil result
CompletedOn: Date a work order was completed; the table holds all work orders up to today
Subsystem: Subsystem the work order covered (GEARBOX, BLADES, YAW, GENERATOR)
GearboxFail60: Target; 1 if the gearbox failed in the 60 days after ObsDate
