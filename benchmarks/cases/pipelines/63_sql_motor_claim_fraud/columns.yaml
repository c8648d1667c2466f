ClaimID: Claim key.
HolderID: Policyholder key.
PolicyNo: Policy number.
PolicyVersionID: Key of the policy version in force at the time of loss.
RepairerID: Key of the repairer nominated at FNOL.
PhoneHash: Hash of the contact number given at FNOL.
LossAt: Local date and time of the incident.
ReportedAt: Local date and time FNOL was saved.
InceptionDate: Date cover first started.
TermEndDate: Scheduled end of the policy term, set when the term is issued.
EndorsedAt: Date and time a mid-term change was made.
PoliceRef: Police reference given at FNOL; null if none.
WitnessCount: Independent witnesses named at FNOL.
VehiclesInvolved: Vehicles involved, as reported at FNOL.
InjuredCount: Occupants of the insured vehicle reported injured at FNOL.
OccupantCount: Occupants of the insured vehicle, as reported at FNOL.
LossCause: Cause code at FNOL (10 collision, 20 glass, 31 theft of vehicle, 32 theft from vehicle, 40 fire, 50 weather).
LossDistrict: Postcode district of the incident.
GaragedDistrict: Postcode district where the vehicle is kept overnight.
BirthCountry: Policyholder's country of birth, ISO alpha-2.
YearsAtAddress: Years at the current address, declared at the start of the term.
FnolEstimate: Damage estimate entered at FNOL and never revised, GBP.
PaidAmount: Total indemnity paid by the time the claim was closed, GBP.
VehicleValue: Vehicle value at the start of the term, GBP.
AnnualPremium: Annual premium, GBP.
CompulsoryExcess: Compulsory excess, GBP.
VoluntaryExcess: Voluntary excess, GBP.
FinanceBalance: Finance outstanding on the vehicle at the start of the term, GBP.
RegistrationYear: Year the vehicle was first registered.
OdometerAtLoss: Odometer reading given at FNOL, miles.
OdometerAtTest: Odometer reading at the last roadworthiness test before the term began, kilometres.
FraudConfirmed: 1 if the investigations unit later proved the claim fraudulent, otherwise 0.
