App_No: Application number.
App_Date: Date of the application, on which it is scored.
Branch_No: Number of the originating branch.
Loan_Amount: Amount requested, USD.
Purchase_Price: Agreed purchase price, USD.
Appraised_Value: Appraised value supplied with the application, USD.
Note_Rate: Annual interest rate quoted, percent (6.5 means 6.5%).
Term: Loan term, months.
Income: Gross household income, USD per year.
Other_Debt_Pmts: Payments on other debts at application, USD per month.
Property_Tax: Property tax, USD per year.
Hazard_Premium: Home insurance premium, USD per year.
Current_Rent: Rent paid at application, USD per month.
Liquid_Assets: Verified savings left after the down payment, USD.
Card_Balance: Total card balances at application, USD.
Card_Limit: Total card limits at application, USD.
Credit_Score: Bureau score at application, 300 to 850.
Lates_24m: Payments 30 or more days late on any account in the 24 months before application.
Job_Start: Start date of the main applicant's current job.
Occupancy: Intended use (1 main home, 2 second home, 3 investment).
Living_Area: Living area, square feet.
Applicant_Sex: Sex of the main applicant (F, M).
Escrow_Balance: Escrow account balance at the first anniversary of the loan, USD.
Default_36m: 1 if the loan became 90 days delinquent within 36 months of closing, else 0.
