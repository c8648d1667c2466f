acct_id: Card account identifier
stmt_date: Statement closing date, one per month; the account is scored on this date
stmt_balance: Balance at statement close, USD
credit_line: Credit limit at statement close, USD
opening_line: Credit limit when the account was opened, USD
pending_auth: Authorised but unposted transactions at statement close, US cents
min_due: Minimum payment requested on this statement, USD
payments: Payments received during the cycle, USD
last_payment_date: Date of the most recent payment on or before the statement date
dpd: Days past due at statement close
nsf_count: Payments returned for insufficient funds during the cycle
autopay: True if automatic payment was active at statement close
purchases: Purchases posted during the cycle, USD
purchase_count: Number of purchases posted during the cycle
cash_adv: Cash advances posted during the cycle, USD
auth_attempts: Number of authorisation requests during the cycle
declines: Number of authorisation requests declined during the cycle
fees: Fees billed in the cycle, USD
interest: Interest billed in the cycle, USD
apr: Purchase annual percentage rate at statement close, percent
top_mcc: Four-digit merchant category code with the most spend in the cycle
open_date: Date the account was opened
birth_date: Primary cardholder's date of birth
stated_income: Income stated on the application, USD per year
fico_orig: FICO score at account opening
fico_refresh: Latest FICO score available at statement close
inquiries_6m: Hard bureau inquiries in the six months before the statement
recovered_amt: Amount collected by agencies after the account was charged off, USD; null if never charged off
chargeoff_12m: Target; 1 if the account was charged off within 12 months after the statement
