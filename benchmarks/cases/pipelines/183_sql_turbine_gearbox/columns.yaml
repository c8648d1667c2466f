TurbineId: Turbine identifier
ScadaDate: Calendar day summarised; the prediction is made at the end of this day
GearboxFail60d: Gearbox needed major repair or exchange in the next 60 days (0/1)
SiteCode: Wind farm code
GearboxModel: Gearbox type fitted at commissioning
CommissionDate: Date of first generation
RatedPower: Nameplate power, MW
RotorDiameter: Rotor diameter, m
GearRatio: Design ratio of generator speed to rotor speed
NominalViscosity: Specified oil viscosity at 40 C, cSt
EnergyProduced: Energy generated during the day, kWh
AvgPower: Daily mean active power, kW
MaxPower: Highest ten-minute active power of the day, kW
RunTime: Time spent generating during the day, seconds
StopCount: Number of stops during the day
WindSpeedAvg: Daily mean hub-height wind speed, m/s
WindSpeedSd: Daily mean of the ten-minute standard deviation of wind speed, m/s
AirPressure: Daily mean barometric pressure, hPa
AmbientTemp: Daily mean outside temperature, deg C
RotorSpeed: Daily mean rotor speed, rpm
GeneratorSpeed: Daily mean generator speed, rpm
OilTemp: Daily mean gearbox sump temperature, deg C
HssBearingTemp: Daily mean high-speed shaft bearing temperature, deg C
FilterInletPressure: Oil pressure upstream of the filter, bar
FilterOutletPressure: Oil pressure downstream of the filter, bar
VibRms: Gearbox casing vibration for the day, RMS, mm/s
VibPeak: Gearbox casing vibration for the day, peak, mm/s
ReportDate: Date the laboratory issued the oil report
Iron: Iron in the oil sample, ppm
Viscosity40: Viscosity of the oil sample at 40 C, cSt
OrderType: PM for planned maintenance, CM for corrective
CompletedDate: Date the work order was closed
