ClaimNo: Claim reference
PolicyNo: Policy reference
PolicyVersionId: Key of the policy version in force at the time of loss
LossAt: Local date and time of the accident
ReportedAt: Local date and time the first notification of loss (FNOL) was completed
VehiclesInvolved: Number of vehicles in the accident, as stated at FNOL
InjuredReported: Number of people said to be injured at FNOL
AirbagFired: 1 if an airbag deployed, as stated at FNOL
Towed: 1 if the vehicle was towed from the scene, as stated at FNOL
AmbulanceCalled: 1 if an ambulance attended the scene, as stated at FNOL
SolicitorDate: Date a solicitor's letter of claim arrived on the open claim; null if none has been received to date
PostedLimit: Speed limit at the accident location, mph
ImpactSpeed: Speed at impact sent by the telematics unit at the time of the crash, km/h
Odometer: Odometer reading given at FNOL, miles
FnolEstimate: Handler's damage estimate made during the FNOL call, GBP, never revised
GrossIncurred: Paid plus outstanding on the claim at the latest month-end valuation, GBP
InceptionDate: Date the policy first started
FirstRegDate: Date the vehicle was first registered
KerbWeight: Vehicle kerb weight, kg
EnginePower: Maximum engine power, kW
VehicleValue: Market value of the vehicle at the last renewal before the loss, GBP
CompulsoryExcess: Compulsory excess, GBP
VoluntaryExcess: Voluntary excess, GBP; null if none
NcdYears: Years of no-claims discount at the last renewal before the loss
PenaltyPoints: Licence penalty points of the main driver at the last renewal before the loss
LicenceYears: Years the main driver had held a full licence at the last renewal before the loss
DrvGdr: Gender of the main driver (M, F)
IsLargeLoss: Target; 1 if the claim's gross incurred cost ends above GBP 50,000
