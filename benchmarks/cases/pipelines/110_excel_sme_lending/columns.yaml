App Ref: Loan application reference.
Decision Date: Date the application is scored.
Incorporated: Date the company was incorporated.
Turnover: Sales in the last accounts filed before the decision, GBP thousands per year.
Prior Turnover: Sales in the year before those accounts, GBP thousands per year.
Cost of Sales: Cost of sales in the last accounts filed before the decision, GBP thousands per year.
EBITDA: Earnings before interest, tax, depreciation and amortisation in those accounts, GBP thousands per year.
Interest Paid: Interest expense in those accounts, GBP thousands per year.
Current Assets: Current assets in those accounts, GBP thousands.
Stock: Inventory in those accounts, GBP thousands.
Trade Debtors: Trade receivables in those accounts, GBP thousands.
Current Liabilities: Current liabilities in those accounts, GBP thousands.
Borrowings: Total interest-bearing debt in those accounts, GBP thousands.
Net Worth: Shareholders' funds in those accounts, GBP thousands.
Staff: Number of employees at application.
Loan Requested: Amount applied for, GBP.
Term: Requested repayment term, months.
Quoted Rate: Annual interest rate quoted before the decision, as a fraction (0.09 is 9%).
Security Value: Value of the security offered at application, GBP.
Bank Credits: Average money paid into the current account over the six months before the decision, GBP per month.
Unpaid Items: Number of payments returned unpaid in the six months before the decision.
Owner Sex: Sex of the majority shareholder (F, M).
Owner Experience: Time the majority shareholder has worked in the sector at application, years.
Arrears Letters: Number of arrears letters sent on this loan since it was drawn down.
Defaulted: Target. 1 if the loan defaulted within 18 months of drawdown, else 0.
