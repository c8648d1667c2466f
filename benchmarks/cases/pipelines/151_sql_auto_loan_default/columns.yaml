application_id: Application key in the loan origination system
customer_id: Primary applicant key
dealer_id: Dealership that submitted the application
decision_date: Date of the credit decision
vehicle_price: Agreed sale price including tax and title, USD
addon_amount: GAP cover and service contracts rolled into the loan, USD
cash_down: Cash down payment, USD, 0 if none
trade_in_value: Allowance for the trade-in vehicle, USD, 0 if none
trade_in_payoff: Balance still owed on the trade-in vehicle, USD, 0 if none
quoted_apr: Rate-sheet APR quoted with the application, percent (7.9 means 7.9%)
term_months: Requested term in months
book_value: Guide wholesale value of the vehicle at application, USD
gross_income: Applicant's gross income, USD per year
debt_payments: Minimum payments on existing debts other than housing, USD per month
housing_cost: Rent or mortgage payment, USD per month
months_employed: Months with current employer at application
months_at_address: Months at current address at application
residence_type: OWN, RENT or OTHER
marital_status: MARRIED, UNMARRIED or SEPARATED, as given on the application
model_year: Model year of the vehicle
odometer: Odometer reading at sale, miles
bureau_score: Credit bureau score pulled at application, 300 to 850
revolving_balance: Total revolving balance on the application bureau report, USD
revolving_limit: Total revolving limit on the application bureau report, USD
oldest_trade_date: Opening date of the oldest tradeline on the application bureau report
inquiry_date: Date of a hard inquiry; the inquiries table is refreshed monthly for all customers
inquiry_type: Industry of the inquiring lender (AUTO, CARD, MORTGAGE, OTHER)
default_18m: 1 if the loan was 90 days past due or repossessed within 18 months of funding
