LoanNumber: Loan account number.
BuilderID: Identifier of the general contractor at closing.
CloseDate: Loan closing date.
ReviewDate: Date of the mid-term review, when the prediction is made.
OriginalMaturityDate: Maturity date in the note signed at closing.
CurrentMaturityDate: Maturity date now on the servicing system, reflecting all modifications booked to date.
CommitmentAmt: Loan commitment at closing, USD.
BudgetAmt: Total project budget at closing, USD.
AsCompletedValue: Appraised as-completed value at closing, USD.
FloorAreaSqFt: Planned gross floor area, square feet.
LotArea: Site area, acres.
IndexRate: Annual reference rate on the review date, percent (e.g. 5.25).
Margin: Contractual annual spread over the reference rate, basis points.
GuarantorLiquidity: Guarantor's verified liquid assets at closing, USD.
GuarantorScore: Guarantor's bureau score at closing, 300-850.
GuarantorMaritalStatus: Guarantor's marital status on the application (M married, U unmarried, S separated).
ContingencyAmt: Contingency line in the closing budget, USD.
ContingencyUsedAmt: Contingency spent as of the review date, USD.
InterestReserveBal: Interest reserve remaining on the review date, USD.
UnitCount: Dwelling units planned.
UnitsPresold: Units under sales contract on the review date.
ContractType: Construction contract type at closing (FIXED, COSTPLUS, GMP).
DrawAmt: Amount advanced in a draw, USD.
FundedDate: Date the draw was advanced.
InspectionDate: Date of a site inspection; the report is filed the same day.
PctComplete: Inspector's estimate of work in place, 0-100.
DefectCount: Unresolved defects listed at the inspection.
LienFiledDate: Date a mechanic's lien was recorded.
LienReleasedDate: Date the lien was released; null while open.
WasExtended: Target. 1 if maturity was extended after the review, else 0.
