ClaimID: Claim number
CustomerID: Policyholder key
PolicyID: Policy key
RepairerID: Garage nominated by the claimant at first notice
LossAt: Local date and time of the incident
ReportedAt: Local date and time of first notice of loss
InitialEstimate: Damage estimate given at first notice, GBP
SettledAmount: Total paid on the claim at closure, GBP; null while open
OdometerAtLoss: Odometer reading given at first notice, miles
OdometerAtInception: Odometer reading at policy inception, miles
InjuredCount: Occupants of the insured vehicle reported injured at first notice
OccupantCount: People in the insured vehicle
WitnessCount: Independent witnesses named at first notice
PoliceAttended: 1 if police attended the scene
DistanceFromHome: Distance from the policy address to the incident, miles
InceptionDate: Date cover began
ScheduledExpiryDate: End of the term as printed on the policy schedule
ModelYear: Vehicle model year
VehicleValue: Market value just before the incident, GBP
FinanceBalance: Finance outstanding on the vehicle at the incident date, GBP
CompulsoryExcess: Compulsory excess, GBP
VoluntaryExcess: Voluntary excess, GBP
MonthlyPremium: Premium, GBP per month
DeclaredAnnualMileage: Yearly distance declared at quote, miles
TrackerDistance12m: Distance logged by the telematics unit in the 12 months before the incident, km
CountryOfBirth: Policyholder's country of birth, ISO code
YearsLicensed: Time a full licence has been held, years
NoClaimsYears: No-claims discount at inception, years
EndorsedAt: Date and time a mid-term change was made to the policy
RegisteredAt: Date and time an entry for the customer was added to the industry fraud register
IsFraud: 1 if the investigation unit later confirmed the claim as fraudulent
