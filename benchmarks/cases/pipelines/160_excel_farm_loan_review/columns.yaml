Loan No: Operating loan number
Application Date: Date the operating loan was applied for and scored
Farming Since: Year the operator started farming
Operator Sex: Sex of the principal operator, M or F
Owned Land: Cropland owned, acres
Rented Land: Cropland rented, acres
Irrigated Land: Irrigated cropland from the satellite survey before application, hectares
Proven Yield: Ten-year production history for corn at application, bushels per acre
Contract Price: Forward price for corn at application, US cents per bushel
Gross Revenue: Gross farm revenue in the last tax year before application, USD
Operating Expense: Cash operating expense excluding interest in the same tax year, USD
Off-Farm Income: Wages earned off the farm, USD per month
Family Living: Family living withdrawals, USD per year
Debt Service: Scheduled principal and interest on term debt, USD per year
Current Assets: Current assets at application, USD
Current Liabilities: Current liabilities at application, USD
Total Assets: Total assets at application, USD
Total Liabilities: Total liabilities at application, USD
Loan Amount: Operating loan requested, USD
Rate: Posted annual interest rate, as a decimal (0.08 is 8%)
Collateral Value: Appraised value of collateral at application, USD
Late Fees: Late fees charged on this loan from closing to maturity, USD
Defaulted: 1 if the loan was not repaid within 90 days of maturity
