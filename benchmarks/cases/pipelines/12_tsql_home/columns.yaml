TermId: Policy term identifier
PropertyId: Property identifier
HadClaim: 1 if a claim was made during the policy term
PostcodeSector: Postcode sector of the property
InceptionDate: Date the term starts and is rated
ExpiryDate: Date the term ends
YearBuilt: Calendar year of construction
RoofReplacedDate: Date of last roof replacement, as declared at quote
CustomerSince: Date of the customer's first policy
BuildingsSI: Buildings sum insured, GBP
ContentsSI: Contents sum insured, GBP
RebuildCost: Estimated rebuild cost, GBP
Bedrooms: Number of bedrooms
FloorArea: Internal floor area, square feet
PlotArea: Land registry plot area, square metres
VoluntaryExcess: Excess chosen by the customer, GBP
CompulsoryExcess: Excess set by the insurer, GBP
HasAlarm: 1 if a burglar alarm is fitted
HasDeadlocks: 1 if external doors have deadlocks
GroundElevation: Ground height above sea level, metres
FloodLevel: Modelled 100-year flood height above sea level, metres
RiverDistance: Distance to nearest river, metres
Salutation: Policyholder's title (Mr, Mrs, Ms, Miss, Dr)
UnoccupiedDays: Declared time left empty each year, days
ReportedDate: Date the claim was reported
SurveyDate: Date of the property survey
ConditionGrade: Surveyor's grade, 1 (good) to 5 (poor)
