loan_id: Loan number.
decision_date: Date of the underwriting decision, when the loan is scored.
branch_id: Code of the originating branch.
channel: Origination channel (retail, broker, correspondent).
occupancy: Intended occupancy stated on the application (primary, second, investment).
loan_amount: Requested first-lien principal, USD.
second_lien: Principal of any simultaneous second lien on the application, USD.
purchase_price: Contract price of the property, USD.
appraised_value: Value in the underwriting appraisal, USD.
avm_value: Automated valuation of the property from the latest quarterly servicing refresh, USD.
living_area: Gross living area, square feet.
note_rate: Annual interest rate locked before the decision, percent (e.g. 6.25).
survey_rate: Market average mortgage rate in the week before the decision, percent.
guarantee_fee: Annual agency guarantee fee quoted at rate lock, basis points.
discount_points: Points agreed at rate lock, percent of the loan amount.
term: Amortisation term, months.
base_income: Verified salary of all borrowers, USD per year.
other_income: Verified bonus, commission and rental income, USD per year.
property_tax: Property tax, USD per year.
hazard_premium: Homeowners insurance premium, USD per year.
hoa_dues: Homeowners association dues, USD per month.
other_debt_payments: Required payments on all other debts, including any second lien, USD per month.
current_rent: Housing cost at the time of application, USD per month.
liquid_assets: Verified liquid assets at application, net of the cash needed to close, USD.
job_start_date: Date the primary borrower started the job held at application.
applicant_dob: Date of birth of the primary borrower.
fico_primary: Credit score of the primary borrower at application, 300 to 850.
fico_coborrower: Credit score of the co-borrower at application, 300 to 850; empty if none.
first_credit_date: Opening date of the oldest account on the credit report.
revolving_balance: Total revolving balances at application, USD.
revolving_limit: Total revolving limits at application, USD.
installment_balance: Total installment loan balances at application, USD.
open_trades: Number of open accounts on the credit report at application.
late_30: Number of payments 30 to 59 days late in the 24 months before application.
late_60plus: Number of payments 60 or more days late in the 24 months before application.
inquiries: Number of hard inquiries in the six months before application.
default_24m: Target. 1 if the loan became 90 days delinquent within 24 months of closing, else 0.
