account_id: Card account identifier.
obs_date: Month-end observation date at which the account is scored.
open_date: Date the account was opened.
current_balance: Balance owed at obs_date, GBP.
credit_limit: Credit limit in force at obs_date, GBP.
declared_income: Gross annual income last declared on or before obs_date, GBP.
purchase_apr: Annual purchase interest rate at obs_date, percent (e.g. 24.9).
residential_status: Housing tenure at obs_date (OWNER, TENANT, OTHER).
months_at_address: Months at the current address as of obs_date.
civil_status: Cardholder's marital status (S single, M married, P civil partnership, D divorced, W widowed).
bureau_score: Credit bureau score at obs_date, 0 to 999 points.
bureau_score_at_open: Credit bureau score when the account was opened, same 0 to 999 scale.
external_debt: Unsecured balances with other lenders at obs_date, GBP.
searches_6m: Number of hard credit searches in the six months up to obs_date.
statement_date: Date the monthly statement was produced.
closing_balance: Statement closing balance, GBP.
stmt_limit: Credit limit shown on the statement, GBP.
payments_received: Payments credited during the statement cycle, GBP.
min_payment_due: Minimum payment that fell due during the statement cycle, GBP.
interest_charged: Interest charged in the statement cycle, GBP.
fees_charged: Fees charged in the statement cycle, GBP.
days_past_due: Days in arrears on the statement date.
posted_date: Date the card transaction was posted to the account.
txn_type: Transaction type (PURCHASE, CASH, TRANSFER).
txn_amount: Transaction amount in pence, a positive integer.
mcc: Merchant category code (7995 is betting).
returned_date: Date a direct debit was returned unpaid; the table holds the full history and is loaded nightly.
bad_12m: Target. 1 if the account reaches 90 days past due in the 12 months after obs_date, else 0.
