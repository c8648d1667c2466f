app_id: Application identifier
decided_on: Date of the credit decision, when the model is run
dealer_id: Originating dealer
amount_financed: Loan amount in the submitted deal, USD
sale_price: Vehicle sale price, USD
book_value: Guide value of the vehicle at application, USD
cash_down: Cash down payment, USD
trade_allowance: Value allowed for the trade-in, USD; null if none
trade_payoff: Loan still owed on the trade-in, USD; null if none
addons: Service contract and GAP products financed, USD
term: Loan term in the submitted deal, months
payment: Instalment in the submitted deal, USD per month
contract_apr: Customer rate in the submitted deal, percent per year (e.g. 11.5)
buy_rate: Lender's rate-sheet rate at submission, basis points per year (e.g. 950)
model_year: Vehicle model year
mileage: Odometer reading at application, miles
stated_income: Applicant's gross income, USD per year
coapp_income: Co-applicant's gross income, USD per year; null only when there is no co-applicant
rent: Housing cost not reported on any tradeline, USD per month
job_time: Time with the current employer at application, months
addr_time: Time at the current address at application, years
fico: Credit score pulled at application (300-850)
hh_type: Sex of the household head and presence of children (M1 male, no children; M2 male, children; F1 female, no children; F2 female, children)
ach_state: Current status of the automatic payment mandate in the servicing system, refreshed nightly (ACTIVE, REVOKED, RETURNED, NONE)
tl_total_debt: Total balance outstanding on all tradelines at application, USD
tl_kind: Type of an open tradeline on the bureau report pulled at application (REV, AUTO, MORT, INST)
tl_balance: Tradeline balance on that report, USD
tl_limit: Tradeline credit limit on that report, USD
tl_payment: Tradeline scheduled payment on that report, USD per month; zero for a loan paid off by the trade-in
tl_late30: Times the tradeline was 30 or more days late in the 24 months before application
tl_months_open: Months the tradeline had been open at application
month_start: First day of the calendar month; dealer_months has one row per dealer for every month
contracts: Number of contracts the dealer funded over that whole calendar month
epd_6m: Target; 1 if the loan goes 60 days past due within its first six instalments
