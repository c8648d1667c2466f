loan_id: Loan identifier
application_date: Date the complete application was scored
loan_amount: Requested first-lien amount, USD
second_lien: Subordinate financing on the application, USD (0 if none)
appraised_value: Appraised value on the application, USD
purchase_price: Contract price, USD
note_rate: Locked interest rate, percent per year (6.5 means 6.5%)
market_rate: Survey 30-year mortgage rate in the week before application, percent per year
term: Loan term, months
income: Qualifying income of all borrowers, USD per year
other_debt_payments: Non-housing debt payments, USD per month
property_tax: Property tax, USD per year
hazard_premium: Homeowners insurance premium, USD per year
hoa_dues: Homeowners association dues, USD per month
current_rent: Housing payment before the purchase, USD per month
liquid_assets: Verified liquid assets left once down payment and closing costs are set aside, USD
fico: Primary borrower's credit score on application
co_fico: Co-borrower's credit score on application; blank if none
revolving_balance: Revolving balances on the application credit report, USD
revolving_limit: Revolving limits on the application credit report, USD
job_start_date: Start date of the primary borrower's current job
occupancy: primary, second_home or investment
borrower_dob: Primary borrower's date of birth
hpi_at_application: Latest metro house price index published at application
hpi_year_before: Metro house price index 12 months before hpi_at_application
hpi_latest: Metro house price index at the date of the data extract (December 2024)
serious_dq_24m: 1 if the loan became 90 or more days delinquent within 24 months of closing, else 0
