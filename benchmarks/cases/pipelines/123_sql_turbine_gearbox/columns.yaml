TurbineId: Turbine identifier.
ReadingDate: Calendar day summarised; there is exactly one row per turbine per day.
FailedWithin60d: 1 if the gearbox failed in the 60 days after ReadingDate, else 0.
FarmCode: Wind farm the turbine belongs to.
CommissionedOn: Date the turbine entered service.
RatedPowerMw: Nameplate power, MW.
RotorDiameter: Rotor diameter, m.
NominalViscosity: Specified gear oil viscosity at 40 °C, cSt.
EnergyKwh: Energy produced during the day, kWh.
RunMinutes: Time generating during the day, minutes.
MaxPowerKw: Highest ten-minute mean power of the day, kW.
WindMean: Daily mean hub-height wind speed, m/s.
WindStdDev: Standard deviation of hub-height wind speed, m/s.
WindMax: Highest gust of the day, m/s.
RotorRpm: Daily mean rotor speed, revolutions per minute.
BaroPressure: Daily mean barometric pressure, hPa.
AmbientTemp: Daily mean outside air temperature, °C (about -25 to 38).
EStopCount: Number of emergency stops during the day.
OilSumpTemp: Daily mean gearbox oil sump temperature, °C.
HssBearingTemp: Daily mean high-speed shaft bearing temperature, °C.
FilterInletPressure: Oil pressure upstream of the filter, bar gauge.
FilterOutletPressure: Oil pressure downstream of the filter, bar gauge.
VibPeak: Peak gearbox casing vibration velocity for the day, mm/s.
VibRms: RMS gearbox casing vibration velocity for the day, mm/s.
ReportedOn: Date the laboratory issued the oil sample result.
IronPpm: Iron in the oil sample, ppm by mass.
CopperPpm: Copper in the oil sample, ppm by mass.
Viscosity40: Measured oil viscosity at 40 °C, cSt.
JobType: Work order type (OIL_CHANGE, BORESCOPE, REPAIR, OTHER).
CompletedOn: Date the work order was completed; the table holds the full history to the present.
