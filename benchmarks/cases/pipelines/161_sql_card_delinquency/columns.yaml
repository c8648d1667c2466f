account_id: Card account key
score_date: Month-end date on which the account is scored
open_date: Date the account was opened
credit_limit: Total credit line on the score date, USD
cash_limit: Cash advance line on the score date, USD
annual_income: Latest stated gross income as of the score date, USD per year
autopay_enrolled: True if automatic payment was active on the score date
marital_status: Cardholder marital status (single, married, divorced, separated, widowed)
purchase_apr: Purchase APR on the score date, percent (e.g. 24.99)
statement_date: Date the billing cycle closed
closing_balance: Balance at cycle close, USD
payments_received: Payments posted during the cycle, USD
minimum_due: Minimum payment that fell due during the cycle, USD
fees_charged: Fees billed in the cycle, USD
interest_charged: Interest billed in the cycle, USD
days_past_due: Days past due at cycle close
auth_date: Date of the authorisation request
auth_amount: Requested amount from the network message, US cents
approved: True if the authorisation was approved
mcc: Merchant category code (6010 and 6011 are cash disbursements)
call_date: Date of an outbound collections call
pull_date: Date the bureau record was received
bureau_score: Generic bureau risk score, 300 to 850
monthly_obligations: Scheduled payments on all bureau trades, USD per month
inquiries_6m: Number of hard inquiries in the six months before the pull
revolving_balance: Balance on all revolving trades at the pull, USD
dpd90_next_12m: 1 if the account reached 90 days past due in the 12 months after the score date
