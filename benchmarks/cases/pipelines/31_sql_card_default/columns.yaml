account_id: Card account identifier.
obs_date: Month-end observation date; the account is scored at close of business on this date.
credit_limit: Credit limit in force on the observation date, in dollars.
current_balance: Balance outstanding on the observation date, in dollars.
purchase_apr: Annual purchase interest rate on the observation date, in percent (e.g. 21.9).
default_12m: 1 if the account reached 90 days past due or was charged off in the 12 months after the observation date, else 0.
opened_date: Date the account was opened.
initial_limit: Credit limit granted at opening, in dollars.
annual_income: Gross income declared at application, in dollars per year.
housing_status: Housing at application (OWN, RENT, OTHER).
marital_status: Marital status at application (S single, M married, D divorced, W widowed).
product_code: Card product code.
acquisition_channel: Channel the account was opened through (BRANCH, WEB, MAIL, PARTNER).
origination_score: Bureau score at application, 300 to 850.
statement_date: Date the monthly statement was cut.
opening_balance: Balance brought forward from the previous statement, in dollars.
closing_balance: Balance on the statement date, in dollars.
statement_limit: Credit limit on the statement date, in dollars.
payments_received: Payments received during the statement cycle, in dollars.
min_due: Minimum payment that fell due during the statement cycle, in dollars.
interest_charged: Interest billed in the cycle, in dollars.
fees_charged: Fees billed in the cycle, in dollars.
days_past_due: Days in arrears on the statement date.
posted_date: Date the transaction posted to the account.
txn_amount_cents: Transaction amount in cents; always positive.
txn_type: Transaction type (PURCHASE, CASH).
mcc: Four-digit merchant category code (ISO 18245); 7995 is betting.
returned_date: Date a repayment was returned unpaid by the customer's bank.
pull_date: Date the bureau file was received.
bureau_score: Bureau score on the pull date, 300 to 850; same model as at application.
hard_searches_6m: Number of hard credit searches in the six months before the pull date.
external_debt: Unsecured debt with other lenders on the pull date, in dollars.
