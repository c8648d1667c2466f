AppID: Application number
AppDate: Date the application was scored
Dealer: Originating dealer code
Price: Vehicle cash price, USD
CashDown: Cash down payment, USD
TradeIn: Net trade-in allowance, USD
BookValue: Guide value of the vehicle at application, USD
ModelYear: Model year of the vehicle
Odometer: Odometer at sale, miles
Term: Requested loan term, months
APR: Rate-sheet annual percentage rate at application, percent (e.g. 7.9)
Income: Verified gross income, USD per year
Housing: Rent or mortgage payment, USD per month
OtherDebt: Other debt payments, USD per month
Savings: Liquid savings after the down payment, USD
JobStart: Start date of the current job
FICO: Credit score at application, 300 to 850
CardBalance: Revolving balances at application, USD
CardLimit: Revolving limits at application, USD
Inquiries: Number of hard inquiries in the six months before application
Gender: Gender of the applicant (F, M)
CoSigner: Y if the application has a co-signer
Extensions: Number of payment extensions granted on this loan to date
Default24: 1 if the loan was charged off or the vehicle repossessed within 24 months
