Loan Ref: Loan application reference
Decision Date: Date the application was scored
Farming Since: Date the farm business was established
County Code: FIPS code of the county of the farm
Borrower DOB: Date of birth of the principal borrower
Loan Amount: Amount requested, USD
Rate: Posted interest rate for the product at application, percent per year (7.5 means 7.5%)
Term: Requested term, years
Owned Land: Cropland owned at application, acres
Rented Land: Cropland rented at application, acres
Irrigated Land: Irrigated cropland from the satellite survey before application, hectares
Insured Land: Cropland under crop insurance at application, acres
Land Price: Appraised value of owned land at application, USD per acre
Machinery: Appraised value of machinery at application, USD
Current Assets: Current assets on the application balance sheet, USD
Current Liabs: Current liabilities on the application balance sheet, USD
Term Debt: Non-current debt on the application balance sheet, USD
Revenue: Gross farm revenue in the last tax year before application, USD
Prior Revenue: Gross farm revenue in the tax year before that, USD
Opex: Cash operating expenses before interest in the last tax year before application, USD
Govt Payments: Program payments included in Revenue, USD
Off-Farm Pay: Off-farm earnings at application, USD per month
Debt Payments: Scheduled payments on existing debt at application, USD per year
Farm Yield: Farm's average corn yield over the five harvests before application, bushels per acre
County Yield: County average corn yield over the same harvests, bushels per acre
Past Lates: Number of late payments on the credit report at application
Extensions: Number of payment extensions granted on this loan since disbursement
Defaulted: 1 if the loan defaulted within 36 months of disbursement, else 0
