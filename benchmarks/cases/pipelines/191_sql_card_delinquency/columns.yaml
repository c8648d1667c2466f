account_id: Card account identifier
customer_id: Identifier of the primary cardholder
score_date: Month-end date on which the account is scored
open_date: Date the account was opened
product_code: Card product (classic, rewards, builder)
acquisition_channel: Channel the account was opened through
current_balance: Balance on the score date, USD
credit_limit: Credit limit on the score date, USD
declared_income: Gross income last declared by the customer, USD per year
purchase_apr: Purchase APR in percent (e.g. 24.9)
autopay_enrolled: True if autopay was active on the score date
housing_status: OWNER, RENTER or OTHER
years_at_address: Time at current address, years
marital_status: Marital status of the cardholder (M, S, D, W)
statement_date: Closing date of the billing cycle
statement_balance: Closing balance of the cycle, USD
amount_paid: Payments received during the cycle, USD
minimum_due: Minimum payment that fell due during the cycle, USD
days_past_due: Days past due at cycle close
posted_date: Date the transaction posted
txn_amount: Debit transaction amount, USD
txn_type: PURCHASE, CASH or TRANSFER
mcc: Merchant category code
returned_date: Date a payment was returned unpaid by the customer's bank
pull_date: Date the bureau file was retrieved
bureau_score: Bureau risk score, 300 to 850
hard_searches_6m: Hard enquiries in the six months before the pull
bureau_repayments: Scheduled repayments on all credit lines, USD per month
other_revolving_balance: Revolving balances with other lenders, USD
dpd90_next_12m: 1 if the account reaches 90 days past due in the 12 months after the score date
