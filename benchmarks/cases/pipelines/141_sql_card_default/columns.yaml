account_id: Card account identifier
customer_id: Customer identifier
obs_date: Month-end date on which the account is scored
opened_date: Date the account was opened
credit_limit: Credit limit at month end, GBP
balance: Outstanding balance at month end, GBP
apr_pct: Purchase APR at month end, percent per year (24.9 means 24.9%)
product_code: Card product (CLASSIC, REWARD, BUILDER, BT)
statement_date: Date the statement was produced
closing_balance: Statement closing balance, GBP
paid_amount: Payments received during the statement cycle, GBP
minimum_due: Minimum payment that fell due during the statement cycle, GBP
fees_charged: Fees billed on the statement, GBP
interest_charged: Interest billed on the statement, GBP
days_past_due: Days in arrears on the statement date
txn_amount: Posted transaction value from the processor feed, pence
txn_type: PURCHASE or CASH
posted_date: Date the transaction posted to the account
returned_date: Date a direct debit was returned unpaid
declared_income: Gross income declared at application, GBP per year
housing_status: OWNER, TENANT or OTHER, as given at application
civil_status: Marital status at application (S single, M married, CP civil partnership, D divorced, W widowed)
years_at_address: Time at current address at application, years
external_debt: Unsecured balances with other lenders in the month-end bureau file, GBP
external_repayments: Contractual repayments to other lenders, GBP per month
hard_searches_6m: Number of hard credit searches in the six months to the observation date
open_tradelines: Number of open credit accounts in the month-end bureau file
default_12m: 1 if the account reached 90 days past due or was charged off in the 12 months after obs_date, else 0
