application_id: Unique mortgage application reference
customer_id: Customer number of the main applicant
decision_date: Date of the lending decision, when the application is scored
loan_amount: Amount requested, GBP
purchase_price: Agreed price of the property, GBP
valuation: Surveyor's valuation obtained before the decision, GBP
gross_income: Main applicant's gross income, GBP per year
joint_income: Second applicant's gross income, GBP per year; null on sole applications
net_income: Combined take-home pay of the applicants, GBP per month
living_costs: Declared household spending excluding debt and housing, GBP per month
instalment: Quoted mortgage payment, GBP per month
savings: Liquid savings left after the deposit, as declared on the application, GBP
gifted_deposit: Part of the deposit that is a gift, GBP
floor_area: Internal floor area, square metres
term: Requested term, months
product_rate: Advertised interest rate of the product applied for, percent per year
swap_rate_bp: Two-year swap rate on the day of application, basis points
employment_start: Date the main applicant began the job stated on the application
employment_type: EMPLOYED, SELF_EMPLOYED or CONTRACTOR, as stated on the application
channel: Sales channel (BRANCH, ONLINE, BROKER)
marital_code: Marital status of the main applicant (M married, N never married, D divorced, S separated, W widowed)
repayment_type: Repayment basis applied for (CI capital and interest, IO interest only)
forbearance_count: Number of payment holidays or concessions granted on this mortgage since completion
report_date: Date the credit report was pulled
bureau_score: Credit reference agency score on the report, 0 to 999
revolving_balance: Total card and overdraft balances on the report, GBP
revolving_limit: Total card and overdraft limits on the report, GBP
debt_repayments: Contractual payments on non-mortgage debts on the report, GBP per month
oldest_account_date: Opening date of the oldest account on the report
search_date: Date of a hard credit search
returned_on: Date a direct debit was returned unpaid; the table is loaded nightly and holds full history
bad_24m: Target; 1 if the mortgage reached 90 days in arrears within 24 months of completion
