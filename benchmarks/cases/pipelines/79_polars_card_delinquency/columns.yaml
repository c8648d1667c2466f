account_id: Card account key.
statement_date: Closing date of the monthly cycle and the moment of prediction; each account has one row per month.
opened_date: Date the account was opened.
birth_date: Cardholder's date of birth.
stated_income: Gross income stated on the application, USD per year.
opening_score: Bureau score at account opening, 300 to 850.
bureau_score: Latest bureau score received before the statement date, 300 to 850.
closing_balance: Balance on the statement date, USD.
credit_limit: Credit limit on the statement date, USD.
purchases: Purchases posted during the cycle, USD.
purchase_count: Number of purchases posted during the cycle.
cash_advances: Cash advances posted during the cycle, USD.
gambling_spend: Purchases at gambling merchants during the cycle, US cents.
rewards_redeemed: Cashback credited during the cycle, US cents.
payments: Payments received during the cycle, USD.
min_due: Minimum payment shown on this statement, payable in the next cycle, USD.
interest_charged: Interest billed in the cycle, USD.
fees_charged: Fees billed in the cycle, USD.
apr: Annual purchase interest rate, percent (21.9 means 21.9%).
days_past_due: Days in arrears on the statement date.
last_payment_date: Date of the latest payment on or before the statement date.
autopay: True if automatic payment was active on the statement date.
declined_auths: Number of declined authorisations during the cycle.
bad_6m: Target; 1 if the account reaches 90 days past due in the six months after statement_date, else 0.
