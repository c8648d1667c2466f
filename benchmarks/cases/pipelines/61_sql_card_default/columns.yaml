account_id: Card account identifier.
customer_id: Identifier of the primary cardholder.
snapshot_date: Month-end date on which the account is observed and scored.
opened_date: Date the account was opened.
credit_limit: Credit limit on the snapshot date, US dollars.
current_balance: Balance on the snapshot date, US dollars.
purchase_apr: Annual purchase interest rate on the snapshot date, percent (e.g. 21.9).
stated_income: Gross annual income given at application, US dollars.
housing_status: Housing at application (OWN, MORTGAGE, RENT, OTHER).
mar_stat: Marital status at application (M married, S single, D divorced, W widowed).
statement_date: Date the billing cycle closed.
statement_balance: Closing balance of the cycle, US dollars.
payments_received: Payments received during the cycle, US dollars.
minimum_due: Minimum payment that fell due during the cycle, US dollars.
interest_charged: Interest billed in the cycle, US dollars.
days_past_due: Days past due when the cycle closed.
posted_date: Date the transaction posted to the account.
txn_type: PURCHASE, CASH or REFUND.
txn_amount: Transaction amount in US cents, always positive.
mcc: Four-digit ISO 18245 merchant category code, stored as an integer.
received_date: Date the bureau refresh was loaded.
bureau_score: Generic bureau risk score in the refresh, 300 to 850.
revolving_balance: Total revolving balance with all lenders in the refresh, US dollars.
revolving_limit: Total revolving limit with all lenders in the refresh, US dollars.
inquiry_date: Date of a hard credit inquiry; the table is appended to daily.
default_12m: 1 if the account reached 90 days past due or charged off in the 12 months after the snapshot date.
