RenewalID: Key of the renewal quote
FleetID: Key of the insured fleet
QuoteDate: Date the renewal is quoted and scored
LargeLossFlag: 1 if a claim above GBP 100,000 occurred in the policy year after renewal, else 0
VehicleCount: Vehicles on the schedule at quote
VehicleCountPrior: Vehicles on the schedule at the previous year's quote
HgvCount: Heavy goods vehicles on the schedule at quote
FleetValue: Total declared value of the vehicles at quote, GBP
DriverCount: Drivers employed at quote
DriverLeavers: Drivers who left in the 12 months before the quote
LicencePoints: Total penalty points held by the drivers at quote
FirstInceptionDate: Date the fleet was first insured with the company
TradeCode: Four-digit NACE class of the policyholder's business (4941 road freight, 4942 removals, 5320 couriers, ...)
AdrLicensed: 1 if the operator is licensed to carry dangerous goods at quote
PolicyExcess: Own-damage excess per claim on the expiring policy, GBP
DeclaredMileage: Annual distance of the whole fleet as declared for the quote, miles
VehicleYears3Y: Exposure in the three years before the quote, vehicle-years
EarnedPremium3Y: Premium earned in the three years before the quote, GBP
TripDate: Day to which the telematics record refers
TripDistance: Distance driven by the fleet that day, km
DriveTime: Driving time that day, minutes
NightTime: Driving time between 23:00 and 05:00 that day, minutes
OverLimitTime: Time above the speed limit that day, seconds
HarshBrakes: Number of harsh braking events that day
ClaimID: Key of the claim
LossDate: Date of the accident
ReportedDate: Date the claim was notified to the insurer
IncurredAmount: Paid plus outstanding reserve as of the latest warehouse load, overwritten nightly as the claim develops, GBP
PaymentDate: Date a claim payment was issued
PaymentAmount: Amount of the claim payment, GBP
