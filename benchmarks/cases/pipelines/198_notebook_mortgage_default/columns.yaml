decision_date: Date of the underwriting decision
metro: Metropolitan area code of the property
loan_amount: Loan amount requested, USD
second_lien: Subordinate financing at application, USD
appraised_value: Appraised value, USD
purchase_price: Contract price, USD; blank for refinances
note_rate: Locked annual interest rate, percent
benchmark_rate: Ten-year Treasury yield on the lock date, basis points
term: Loan term, months
occupancy: primary, second or investment
borrower_income: Verified gross income of the borrower, USD per month
coborrower_income: Verified gross income of the co-borrower, USD per month
property_tax: Property tax, USD per year
hazard_premium: Homeowners insurance premium, USD per year
hoa_dues: Association dues, USD per month
other_debt_payments: Non-housing debt payments, USD per month
liquid_assets: Verified liquid assets net of cash needed to close, USD
current_rent: Housing payment at the time of application, USD per month
borrower_fico: Borrower credit score at application
coborrower_fico: Co-borrower credit score at application
oldest_trade_date: Opening date of the oldest credit line
revolving_balance: Revolving balances at application, USD
revolving_limit: Revolving limits at application, USD
months_in_job: Time with current employer, months
self_employed: True if the borrower is self-employed
applicant_sex: Sex of the borrower from the HMDA section of the application (F, M)
dependents: Number of dependents
servicer_contacts: Outbound calls the servicer has made about this loan since it was boarded
published_date: Date the quarterly index value was published
price_index: Metro house price index as first published, one value per quarter
default_24m: 1 if the loan reaches 90 days delinquent within 24 months of closing
