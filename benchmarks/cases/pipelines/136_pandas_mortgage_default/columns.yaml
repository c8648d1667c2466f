loan_id: Loan identifier.
application_date: Date the application was received.
uw_date: Date of the underwriting decision, when the loan is scored.
note_amount: Loan principal applied for, USD.
note_rate: Annual interest rate locked before underwriting, percent.
term: Loan term, months.
second_lien: Subordinate financing on the property at underwriting, USD; null if none.
appraised_value: Appraised property value in the underwriting file, USD.
purchase_price: Contract purchase price, USD; null for refinances.
living_area: Gross living area, square feet.
year_built: Calendar year the property was built.
occupancy: Intended use (P primary home, S second home, I investment).
hpi_uw: Metro house price index as last published before uw_date (2000 = 100).
hpi_year_before: Metro house price index twelve months before hpi_uw (2000 = 100).
hpi_latest: Metro house price index in the month the data set was extracted (2000 = 100).
borrower_income: Borrower's verified gross income, USD per year.
coborrower_income: Co-borrower's verified gross income, USD per year; null if none.
property_tax: Property tax, USD per year.
hazard_premium: Homeowner's insurance premium, USD per year.
hoa_dues: Homeowners' association dues, USD per month; 0 if none.
debt_payments: Payments on non-housing debts at underwriting, USD per month.
current_housing_cost: Rent or housing payment at application, USD per month.
liquid_assets: Verified liquid assets net of the cash needed to close, USD.
gift_funds: Part of the down payment that is a gift, USD.
down_payment: Agreed down payment, USD.
months_in_job: Months with the present employer at application.
dob: Borrower's date of birth.
fico: Credit score pulled for underwriting, 300 to 850.
revolving_balance: Revolving balances on the underwriting credit report, USD.
revolving_limit: Revolving limits on the underwriting credit report, USD.
oldest_trade_date: Opening date of the oldest account on the credit report.
lates_24m: Number of payments 30 or more days late in the 24 months before uw_date.
trade_count: Number of accounts on the underwriting credit report.
inquiries_6m: Number of hard inquiries in the six months before uw_date.
market_rate: Survey average mortgage rate for the same term on the rate lock date, percent.
ust10: Ten-year Treasury yield on the rate lock date, basis points.
channel: Origination channel (RETAIL, BROKER, CORRESPONDENT).
office_id: Identifier of the originating office.
sdq_36m: Target. 1 if the loan became 90 or more days delinquent within 36 months of closing, else 0.
