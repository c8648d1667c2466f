ClaimID: Claim reference
CustomerID: Policyholder reference
PolicyTermID: Policy term in force on the loss date
VehicleID: Insured vehicle reference
LossDateTime: Date and time of the accident
FnolDateTime: Date and time the claim was first notified; the model scores at this point
InceptionDate: Start date of the policy term
VehiclesInvolved: Number of vehicles involved, as stated at notification
OwnOccupants: Number of people in the insured vehicle, as stated at notification
ThirdPartyOccupants: Number of people in other vehicles, as stated at notification
AirbagDeployed: 1 if an airbag deployed, as stated at notification
InjuryReported: 1 if any injury was mentioned at notification
TowRequired: 1 if the vehicle could not be driven from the scene
ImpactSpeed: Speed at impact from the telematics crash alert, mph
RoadSpeedLimit: Posted speed limit at the accident location, km/h
PeakDeceleration: Peak deceleration from the telematics crash alert, m/s^2
KerbWeight: Vehicle kerb weight, kg
EnginePower: Rated power, kW
FirstRegistered: Date of first registration
ListPrice: Price of the vehicle when new, EUR
FuelType: PETROL, DIESEL, HEV, PHEV or BEV
Odometer: Odometer reading at the start of the policy term, km
MarketValue: Guide value of the vehicle at the start of the policy term, EUR
CompulsoryExcess: Compulsory excess, EUR
VoluntaryExcess: Voluntary excess, EUR
NoClaimsYears: No-claims bonus at the start of the term, years
DriverSex: Sex of the main driver (M or F)
LicenceYears: Time the main driver has held a full licence, years
PenaltyPoints: Penalty points declared at the start of the term
HireDays: Days of replacement car hire invoiced over the life of the claim
HireDailyRate: Contracted replacement car rate under the policy, EUR per day
UltimateIncurred: Total cost of the claim at closure, EUR
