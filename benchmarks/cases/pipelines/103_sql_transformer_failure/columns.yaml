UnitID: Transformer asset number.
AssessmentDate: Date of the annual condition assessment, at the end of which the prediction is made.
EnergisedDate: Date the unit first entered service.
PrimaryVoltage: Nameplate high-side voltage, kV (decimal).
SecondaryVoltage: Nameplate low-side voltage, kV (decimal).
RatedPower: Nameplate apparent power rating, MVA (decimal).
PeakLoad: Highest half-hourly load in the 365 days before the assessment, kVA (decimal).
MeanLoad: Mean load in the 365 days before the assessment, kVA (decimal).
TapOperations: Number of tap changer operations in the 365 days before the assessment.
TopOilTemp: Top oil temperature at the time of peak load, degrees Celsius.
HotSpotTemp: Winding hot-spot temperature at the time of peak load, degrees Celsius.
AmbientTemp: Outdoor air temperature at the time of peak load, degrees Celsius (about -20 to 38).
ReportDate: Date the oil sample was analysed and reported; the table holds every sample to date.
H2: Dissolved hydrogen, ppm (decimal).
CH4: Dissolved methane, ppm (decimal).
C2H6: Dissolved ethane, ppm (decimal).
C2H4: Dissolved ethylene, ppm (decimal).
C2H2: Dissolved acetylene, ppm (decimal).
CO: Dissolved carbon monoxide, ppm (decimal).
CO2: Dissolved carbon dioxide, ppm (decimal).
Moisture: Water content of the oil, mg/kg.
Acidity: Neutralisation number of the oil, mg KOH/g.
BreakdownVoltage: Dielectric breakdown voltage of the oil, kV.
JobType: Work order type (CM corrective, PM planned).
ClosedDate: Date the work order was closed and costed.
OutageDuration: Time the unit was out of service for the job, minutes.
JobCost: Labour and materials cost of the job, EUR.
FailedWithin12M: Target. 1 if the unit suffered a major failure in the 12 months after the assessment, else 0.
