ClaimId: Claim identifier.
PolicyId: Identifier of the annual policy term.
CustomerId: Policyholder identifier.
RepairerId: Repairer nominated by the claimant at first notice of loss.
LossAt: Local date and time of the incident, as stated at first notice.
ReportedAt: Local date and time the first notice of loss was saved.
PoliceAttended: 1 if the claimant states at first notice that police attended, else 0.
WitnessCount: Number of independent witnesses given at first notice.
VehiclesInvolved: Number of vehicles involved, as stated at first notice.
InjuredCount: Number of people reported injured at first notice.
FnolEstimate: Damage estimate entered at first notice and never revised, EUR.
SettledAmount: Total paid on the claim at closure, EUR; null while the claim is open.
OdometerAtLoss: Odometer reading given at first notice, km.
LossDistanceFromHome: Road distance from the garaging address to the place of the incident, km.
LossDistrictCode: Integer key of the district of the incident, assigned in alphabetical order of district name.
InceptionDate: First day of cover of the policy term.
ExpiryDate: Scheduled last day of the policy term, fixed at inception.
FirstRegDate: Date the vehicle was first registered.
MarketValue: Trade-guide value of the vehicle at inception, EUR.
DeclaredValue: Vehicle value declared by the policyholder at inception, EUR.
Excess: Own-damage excess at inception, EUR.
FinanceBalance: Finance outstanding on the vehicle at inception, EUR; null if not financed.
AnnualPremium: Annual premium written at inception, EUR.
OdometerAtInception: Odometer reading at inception, km.
DeclaredAnnualDistance: Expected yearly driving declared on the proposal form, miles.
GaragingDistrictCode: Integer key of the district where the vehicle is kept, same code list as LossDistrictCode.
LicenceVerified: 1 if the driving licence was verified at inception, else 0.
BirthCountry: Policyholder's country of birth, ISO 3166 alpha-2.
EndorsementType: Kind of mid-term change (COVER_UP, COVER_DOWN, ADDRESS, DRIVER).
EndorsedAt: Local date and time the mid-term change was entered.
FraudConfirmed: Target. 1 if the claim was later confirmed as fraudulent, else 0.
