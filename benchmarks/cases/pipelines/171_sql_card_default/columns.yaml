account_id: Card account key
obs_date: Month-end observation date on which the account is scored
opened_date: Date the account was opened
product_code: Card product
current_balance: Balance on the observation date, USD
credit_limit: Credit limit on the observation date, USD
apr: Purchase APR on the observation date, percent (e.g. 24.9)
annual_income: Gross income last declared before the observation date, USD per year
other_debt: Unsecured balances with other lenders on the observation date, USD
housing_cost: Declared rent or mortgage payment, USD per month
bureau_score: Bureau score on the observation date, 300-850
bureau_score_at_open: Bureau score when the account was opened, 300-850
hard_searches: Number of hard bureau enquiries in the 12 months to the observation date
months_at_address: Time at current address, months
marital_status: Cardholder's marital status (SINGLE, MARRIED, DIVORCED, WIDOWED)
has_autopay: True if an automatic payment was set up on the observation date
statement_date: Date the statement cycle closed
opening_balance: Balance at the start of the cycle, USD
closing_balance: Balance at the end of the cycle, USD
stmt_limit: Credit limit printed on the statement, USD
payments_received: Payments credited during the cycle, USD
minimum_due: Minimum payment that fell due during the cycle, USD
fees_charged: Fees billed in the cycle, USD
interest_charged: Interest billed in the cycle, USD
days_past_due: Days in arrears at cycle close
posted_date: Date the transaction posted
txn_amount: Debit amount from the processor feed, US cents
txn_type: PURCHASE or CASH
mcc: Four-digit merchant category code
call_date: Date of an outbound collections call
default_12m: 1 if the account reaches 90 days past due in the 12 months after the observation date, else 0
