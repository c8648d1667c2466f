ClaimId: Claim reference
PolicyId: Policy reference
VehicleId: Insured vehicle reference
Peril: Cause of loss given at notification
LossAt: Date and time of the accident
ReportedAt: Date and time of first notice of loss
SettledAt: Date and time the claim was settled and its outcome fixed
OdometerAtLoss: Odometer reading given at notification, miles
OdometerAtMot: Odometer reading at the last MOT test before the accident, miles
FirstRegistered: Date the vehicle was first registered
GuideValue: Pre-accident trade guide value looked up at notification, GBP
ListPrice: Price of the vehicle when new, GBP
EnginePower: Maximum power, kW
KerbWeight: Kerb weight, kg
FuelType: Petrol, Diesel, HEV, PHEV or BEV
ModelCode: Make and model code
ImpactSpeed: Speed at impact as stated by the driver, mph
RoadLimit: Speed limit at the accident location, mph
RoadSurface: Dry, Wet or Ice
AirbagDeployed: 1 if the caller says an airbag deployed
Driveable: 1 if the caller says the vehicle can be driven
ZonesDamaged: Number of the 12 body zones the caller reports as damaged
EngineerEstimate: Repair cost assessed by the motor engineer at the body shop inspection, GBP
CompulsoryExcess: Compulsory excess, GBP
VoluntaryExcess: Voluntary excess, GBP
InceptionDate: Date the policy first went on cover
IsTotalLoss: 1 if the vehicle was written off
