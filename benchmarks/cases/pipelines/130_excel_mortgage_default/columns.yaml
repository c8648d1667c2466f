Loan Ref: Mortgage application reference.
Decision Date: Date of the underwriting decision, when the scorecard is applied.
Loan Amount: Amount applied for, CAD.
Purchase Price: Agreed price of the property, CAD.
Appraised Value: Appraisal obtained before the decision, CAD.
Amortization: Amortization period, years.
Contract Rate: Offered nominal annual interest rate, compounded monthly, percent (e.g. 5.25).
Rate Type: Fixed or Variable.
Applicant Income: Main applicant's gross income, CAD per year.
Coapplicant Income: Co-applicant's gross income, CAD per year; 0 if none.
Rental Income: Rent received from other property, CAD per month.
Other Debt Payments: Payments on non-mortgage debt at application, CAD per month.
Property Tax: Property tax on the home, CAD per year.
Heating: Estimated heating cost, CAD per month.
Current Rent: Rent the applicant pays at application, CAD per month; 0 if none.
Liquid Assets: Verified savings remaining after the down payment, CAD.
Card Balances: Revolving balances at application, CAD.
Card Limits: Revolving limits at application, CAD.
Bureau Score: Credit bureau score at application, 300 to 900 points.
Delinquencies 24m: Number of 30-day delinquencies on the bureau file in the 24 months before application.
Job Start: Date the main applicant's job at application began.
Employment Type: Salaried, Hourly or Self-employed.
Occupancy: Intended use of the property (Owner or Investment).
Floor Area: Living area of the property, square feet.
Area Price Level: Median sale price in the neighbourhood in the quarter before application, CAD per square metre.
Parental Leave: Y if an applicant is pregnant or on maternity leave at application, else N.
Escrow Shortfall: Shortfall on the property tax account at the loan's first anniversary, CAD.
Default 36m: 1 if the loan reached 90 days in arrears within 36 months of funding, else 0.
