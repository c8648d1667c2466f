app_id: Application number.
app_date: Date the application was received and decisioned.
amount_financed: Loan amount requested, USD.
requested_apr: Annual rate on the dealer's submitted contract, percent.
term_months: Requested term, months.
sale_price: Agreed vehicle price, USD.
book_value: Wholesale guide value of the vehicle on the application date, USD.
cash_down: Cash down payment, USD.
trade_in_value: Allowance for the trade-in vehicle, USD; 0 if none.
trade_in_payoff: Loan balance still owed on the trade-in, USD; 0 if none.
gap_premium: GAP cover financed in the loan, USD.
service_contract: Service contract financed in the loan, USD.
model_year: Vehicle model year.
odometer: Odometer reading at sale, miles.
warranty_remaining: Factory warranty left at sale, days.
gross_income: Combined gross income of the applicants, USD per year.
housing_cost: Rent or mortgage payment, USD per month.
debt_payments: Payments on existing non-housing debts, USD per month.
liquid_assets: Checking and savings balances stated on the application, USD.
months_employed: Time with current employer, months.
oldest_trade_date: Opening date of the oldest tradeline on the application bureau report.
open_trades: Number of open tradelines at application.
revolving_balance: Total revolving balances at application, USD.
revolving_limit: Total revolving limits at application, USD.
delinq_24m: Number of 30-day delinquencies with other lenders in the 24 months before application.
inquiries_6m: Number of hard inquiries in the six months before application.
bureau_score: Primary applicant's bureau score at application, 300 to 850.
coapp_score: Co-applicant's bureau score at application, 300 to 850; blank if none.
has_coapp: Y if the application has a co-applicant, else N.
origin_group: Applicant's national origin and citizenship (citizen_by_birth, naturalized, foreign_national).
applicant_zip: Five-digit ZIP code of the applicant's home.
dealer_id: Originating dealer number.
dealer_zip: Five-digit ZIP code of the dealership.
dealer_signed_date: Date the dealer joined the lending programme.
autopay_status: Automatic payment status in the servicing system at the latest month end (ACTIVE, CANCELLED, SUSPENDED, NEVER).
bad_18m: 1 if the loan went 60 days past due or the vehicle was repossessed within 18 months of funding, else 0.
