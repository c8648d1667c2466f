CraneId: Crane asset number
OpDate: Operating day the row covers
CommissionedOn: Date the crane entered service
RopeRatedCycles: Design life of the hoist rope, lift cycles
RopeNominalDia: Diameter of a new hoist rope, mm
SafeWorkingLoad: Rated load under the spreader, tonnes
MotorRating: Rated hoist motor power, kW
WindLimit: Maximum in-service wind speed, m/s
RopeCycles: Lift cycles on the current rope up to the end of the day
RopeMeasuredDia: Rope diameter at the latest inspection on or before the day, mm
LiftCount: Number of lifts in the day
RunHours: Hoist running time in the day, hours
TotalLifted: Total mass lifted in the day, tonnes
HeaviestLift: Largest load cell reading of the day, kg
HoistEnergy: Energy drawn by the hoist drive in the day, kWh
WindingTemp: Daily mean motor winding temperature, degrees C
AmbientTemp: Daily mean machinery house temperature, degrees C
GearOilTemp: Daily maximum gearbox oil temperature, degrees C
GearboxVib: Daily gearbox vibration velocity, mm/s RMS
MaxGust: Highest gust of the day at the boom anemometer, knots
DriveTrips: Number of self-resetting drive trips in the day
OrderType: Work order type, PM (preventive) or CM (corrective)
CompletedOn: Date the work order was closed
Downtime: Time out of service for the work order, minutes
BreakdownNext14d: 1 if the hoist broke down in the 14 days after OpDate
