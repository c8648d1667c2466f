account_id: Card account identifier
obs_date: Month-end at whose close the account is scored
charged_off_12m: 1 if the account was charged off in the 12 months after obs_date, else 0
current_balance: Balance at obs_date, GBP
credit_limit: Credit limit in force at obs_date, GBP
purchase_rate: Simple annual interest rate on purchases at obs_date, percent
open_date: Date the account was opened
annual_income: Gross income declared on the application, GBP per year
origination_score: Bureau score at application, 0-999 points
residential_status: OWNER, TENANT or OTHER, from the application
years_at_address: Time at the address given on the application, years
marital_status: S single, M married, CP civil partnership, D divorced, W widowed
acquisition_channel: Where the application came from (branch, web, aggregator, mail)
statement_date: Date the monthly statement was produced
statement_balance: Closing balance on the statement, GBP
payment_amount: Payments received during the statement cycle, GBP
minimum_due: Minimum payment that fell due during the statement cycle, GBP
fees_charged: Fees billed on the statement, GBP
interest_charged: Interest billed on the statement, GBP
days_past_due: Arrears on the statement date, days
posted_date: Date the transaction posted to the account
amount_minor: Transaction amount, pence
txn_type: PURCHASE or CASH
returned_date: Date a direct debit came back unpaid
received_date: Date the bureau record was loaded
bureau_score: Bureau score on the monthly record, 0-999 points
unsecured_debt: Unsecured balances with all lenders on the bureau record, GBP
monthly_commitments: Contractual credit repayments on the bureau record, GBP per month
hard_searches_6m: Number of credit searches in the six months before the bureau record
