application_id: Mortgage application reference
customer_id: Customer number of the main applicant
decision_date: Date of the underwriting decision, when the application is scored
arrears_90_24m: 1 if the loan reached 90 days in arrears within 24 months of completion, else 0
loan_amount: Advance requested, GBP
offer_rate: Initial interest rate of the product applied for, percent per year (4.25 means 4.25%)
swap_rate: Matching-term swap rate at the close of the day before the decision, percent per year
term_months: Repayment term, months
purchase_price: Agreed price of the property, GBP
valuation: Surveyor's valuation obtained before the decision, GBP
deposit: Total deposit, GBP
gifted_deposit: Part of the deposit that is a gift, GBP
floor_area: Internal floor area, square metres
tenure: Legal tenure of the property, FREEHOLD or LEASEHOLD
lease_years_left: Unexpired lease term at application, years; null for freehold
gross_income: Verified gross household income, GBP per year
net_pay: Household take-home pay, GBP per month
credit_commitments: Repayments on existing credit, GBP per month
living_costs: Declared essential spending, GBP per month
council_tax: Council tax charged on the property, GBP per year
buildings_cover: Quoted buildings insurance premium, GBP per month
current_rent: Rent paid at application, GBP per month
savings_left: Savings evidenced at application in excess of deposit and fees, GBP
job_start_date: Start date of the job the main applicant held at application
months_at_address: Time at present address at application, months
contract_type: Employment contract at application (PERMANENT, FIXED_TERM, SELF_EMPLOYED)
marital_status: Main applicant's marital status (S single, M married, C civil partnership, D divorced, W widowed)
card_balances: Total credit card balances on the bureau report pulled at application, GBP
card_limits: Total credit card limits on the same report, GBP
open_accounts: Number of open unsecured accounts on the same report
search_date: Date of a hard credit search; the table holds all searches to the present
balance_date: Calendar date of the balance record; one row per customer per day, to the present
closing_balance: End-of-day current account balance, GBP; negative when overdrawn
returned_date: Date a direct debit was returned unpaid; the table holds all returns to the present
