account_id: Card account identifier.
obs_date: Month-end date on which the account is scored.
default_12m: 1 if the account reached 90 days past due or was charged off in the 12 months after obs_date, else 0.
open_date: Date the account was opened.
stated_income: Gross annual income declared at application, US dollars.
housing_status: Housing tenure at application (OWN, RENT, OTHER).
years_at_address: Years at current address, as declared at application.
mar_cd: Marital status at application (S single, M married, D divorced, W widowed).
origination_score: Bureau score at application, 300 to 850.
statement_date: Date the monthly statement was cut. Statement figures are final on this date.
opening_balance: Balance at the start of the billing cycle, US dollars (numeric).
closing_balance: Balance at the end of the billing cycle, US dollars (numeric).
credit_limit: Credit limit in force on the statement date, US dollars (numeric).
payments_received: Payments credited during the cycle, US dollars (numeric).
interest_charged: Interest billed in the cycle, US dollars; 0 if none.
late_fee: Late fee billed in the cycle, US dollars; 0 if none.
days_past_due: Days the oldest unpaid minimum payment was overdue on the statement date.
posted_date: Date the transaction posted to the account.
txn_type: Transaction type (PURCHASE, CASH, REFUND).
txn_amount: Transaction amount in US cents, always positive.
mcc: Four-digit ISO 18245 merchant category code, stored as an integer.
pull_date: Date the bureau record was received. Records are appended monthly for the life of the account.
bureau_score: Bureau score on the pull date, 300 to 850.
inquiries_6m: Number of hard inquiries in the six months before the pull date.
revolving_debt: Revolving balances with all lenders on the pull date, US dollars (numeric).
