account_id: Card account identifier.
obs_date: Month-end date at the close of which the account is scored.
credit_limit: Credit limit in force on obs_date, GBP.
current_balance: Balance owed on obs_date, GBP.
purchase_apr: Annual interest rate on purchases on obs_date, in percent (e.g. 24.9).
bad_12m: Target. 1 if the account reaches 90 days past due in the 12 months after obs_date, else 0.
opened_date: Date the account was opened.
declared_income: Gross annual income declared at application, GBP per year.
residential_status: Housing tenure at application (OWNER, TENANT, OTHER).
marital_status: Marital status at application (S single, M married, CP civil partnership, D divorced, W widowed).
statement_date: Date the monthly statement was produced.
opening_balance: Balance brought forward from the previous statement, GBP.
closing_balance: Balance on the statement date, GBP.
statement_limit: Credit limit on the statement date, GBP.
payments_received: Payments credited during the statement cycle, GBP.
interest_charged: Interest billed in the statement cycle, GBP.
fees_charged: Fees billed in the statement cycle, GBP.
days_past_due: Days in arrears on the statement date.
posted_date: Date the transaction was posted to the account.
txn_type: Transaction type (PURCHASE, CASH, REFUND, TRANSFER).
txn_amount: Transaction amount in pence, always positive.
returned_date: Date a direct debit was returned unpaid; the table holds all returns to the present day.
pull_date: Date the bureau record was retrieved.
bureau_score: Bureau risk score on the pull date, 0 to 999 points.
hard_searches_6m: Number of credit application searches in the six months before the pull date.
other_unsecured_debt: Unsecured balances with other lenders on the pull date, GBP.
monthly_commitments: Contractual repayments on all credit on the pull date, GBP per month.
other_open_accounts: Number of open unsecured accounts with other lenders on the pull date.
