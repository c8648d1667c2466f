Loan ID: Application reference
Application Date: Date the application was underwritten and scored
Loan Amount: Principal requested, GBP
Property Value: Valuation at application, GBP
Term: Mortgage term, years
Rate: Initial interest rate, percent per year (e.g. 4.75)
Main Income: Main applicant's gross income, GBP per year
Second Income: Second applicant's gross income, GBP per year; 0 if none
Net Pay: Household take-home pay, GBP per month
Debt Payments: Repayments on other credit, GBP per month
Council Tax: Council tax on the property, GBP per year
Living Costs: Declared household spending, GBP per month
Savings: Liquid savings left once the deposit is paid, GBP
Card Balance: Credit card balances at application, GBP
Card Limit: Credit card limits at application, GBP
Credit Score: Bureau score at application, 0-999
Job Start: Date the main applicant began the current job
Employment: Employed, Self-employed or Contractor
Parental Leave: Y if an applicant is pregnant or on maternity leave at application
Missed Payments: Payments missed on other credit in the 24 months before application
Floor Area: Internal floor area, square metres
Broker: Introducing broker code
Indexed Value: Property value re-indexed at the first anniversary of the loan, GBP
Arrears 24m: 1 if the loan falls three or more payments behind within 24 months of completion
