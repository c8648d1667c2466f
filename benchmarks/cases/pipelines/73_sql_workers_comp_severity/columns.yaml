ClaimNo: Claim number.
WorkerId: Identifier of the injured worker.
InjuryDate: Date of the accident.
ReportDate: Date the claim was first reported to the insurer.
EvalDate: Date of prediction, 30 days after ReportDate.
HireDate: Date the worker joined the employer.
PolicyEffDate: Start date of the policy term covering the accident.
BodyPartCode: WCIO part-of-body code on the first report (for example 35 hand; 41, 42 and 43 back; 53 knee).
NatureCode: WCIO nature-of-injury code on the first report (for example 10 contusion, 28 fracture, 52 strain).
InitialTreatment: Care on the day of injury (NONE, CLINIC, ER, INPATIENT).
AvgWage: Worker's average pre-injury wage, USD per week.
StateAvgWage: State average wage published before the injury, USD per week.
HoursPerWeek: Usual hours worked per week before the injury.
BenefitRate: Temporary disability benefit set at claim opening, USD per week.
DaysOffCertified: Time off work certified on the first medical report (received before EvalDate), calendar days.
InitialReserve: Case reserve set within five days of the report, USD.
AttorneyNoticeDate: Date a letter of representation was received, at any point in the life of the claim; null if none.
SurgeryRequestDate: Date surgery authorisation was first requested; null if never.
ReturnToWorkDate: Date the worker actually returned to work, often months after the report; null if never.
CloseDate: Date the claim was closed; null if open.
ExperienceMod: Employer's experience modification factor at policy inception (1.0 is average).
AnnualPremium: Policy premium estimated at inception, USD per year.
AnnualPayroll: Employer payroll declared at inception, USD per year.
Headcount: Number of employees declared at inception.
HazardGroup: NCCI hazard group of the governing class, A (lowest) to G (highest).
PayType: Kind of claim payment (MED medical, IND indemnity, EXP expense).
PaidAmt: Amount of the payment, USD.
PaidDate: Date the payment was issued.
PayeeId: Identifier of the payment's recipient.
UltimateIncurred: Target; total cost of the claim at final settlement, USD.
