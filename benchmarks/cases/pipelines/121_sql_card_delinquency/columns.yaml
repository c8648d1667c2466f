account_id: Card account identifier.
obs_date: Month-end date on which the account is scored.
bad_12m: 1 if the account reached 90 or more days past due in the 12 months after obs_date, else 0.
current_balance: Card balance at obs_date, GBP.
credit_limit: Credit limit in force at obs_date, GBP.
purchase_apr: Annual purchase interest rate at obs_date, in percent (e.g. 24.9).
autopay_type: Direct debit arrangement at obs_date (NONE, MIN or FULL).
opened_date: Date the account was opened.
opening_limit: Credit limit granted at opening, GBP.
declared_income: Gross income declared on the application, GBP per year.
marital_status: Marital status given on the application (SINGLE, MARRIED, DIVORCED, SEPARATED, WIDOWED).
statement_date: Date the monthly statement was produced.
closing_balance: Balance on the statement, GBP.
statement_limit: Credit limit shown on the statement, GBP.
days_past_due: Days in arrears on the statement date.
payments_received: Payments received during the cycle ending on the statement date, GBP.
minimum_due: Minimum payment that fell due during the cycle ending on the statement date, GBP.
interest_charged: Interest charged in the statement cycle, GBP.
fees_charged: Fees charged in the statement cycle, GBP.
posted_date: Date the debit was posted to the account.
txn_type: Kind of debit (PURCHASE, CASH or TRANSFER).
billed_amount: Amount of the debit as billed, GBP, always positive.
mcc: Four-character merchant category code; 7995 is betting.
returned_date: Date a payment was returned unpaid by the customer's bank; the table holds all returns to the present day.
feed_date: Date the monthly credit bureau record was received.
bureau_score: Bureau risk score on the feed date, 0 to 999 points.
hard_searches_6m: Number of hard credit searches in the six months before the feed date.
other_unsecured_balance: Unsecured balances held with other lenders, GBP.
monthly_commitments: Contractual repayments on all credit agreements, GBP per month.
other_revolving_limit: Sum of revolving credit limits with other lenders, GBP.
open_tradelines: Number of open credit agreements on the bureau file.
mortgage_balance: Outstanding mortgage balance, GBP; 0 if none.
