account_id: Card account identifier
obs_date: Month-end observation date; the account is scored at the end of this day
current_balance: Account balance at obs_date, GBP
credit_limit: Credit limit in force at obs_date, GBP
purchase_apr: Purchase interest rate in force at obs_date, percent per year (e.g. 24.9)
bad_12m: Target; 1 if the account reaches 90 days past due in the 12 months after obs_date
open_date: Date the account was opened
declared_income: Gross income declared at application, GBP per year
score_at_opening: Bureau score at application, points (0-999)
residential_status: Housing status at application (OWNER, TENANT, OTHER)
employment_type: Employment contract at application (PERM, TEMP, SELF, OTHER)
mar_cd: Marital status at application (S single, M married, C civil partnership, D divorced, W widowed)
statement_date: Date the monthly statement was produced
opening_balance: Balance brought forward from the previous statement, GBP
closing_balance: Balance on the statement date, GBP
statement_limit: Credit limit printed on the statement, GBP
payments_received: Payments credited during the statement cycle, GBP
interest_charged: Interest billed on the statement, GBP
fees_charged: Fees billed on the statement, GBP
days_past_due: Days in arrears on the statement date
posted_date: Date the transaction posted to the account
txn_type: Debit transaction type (PURCHASE, CASH, TRANSFER)
txn_amount: Transaction amount in pence, always positive
mcc: Four-digit merchant category code
returned_date: Date a direct debit was returned unpaid
feed_date: Date the bureau record was received
bureau_score: Bureau score on feed_date, points (0-999), same scale as at application
hard_searches: Number of hard credit searches in the six months before feed_date
unsecured_debt: Unsecured balances with all lenders on feed_date, GBP
credit_commitments: Contractual repayments to all lenders on feed_date, GBP per month
