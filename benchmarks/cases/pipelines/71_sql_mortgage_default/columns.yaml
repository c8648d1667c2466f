application_id: Unique key of the mortgage application.
borrower_id: Key of the primary borrower.
application_date: Date the application was submitted.
decision_date: Date of the underwriting decision, when the score is produced.
loan_amount: Requested first-lien principal, USD.
second_lien_amount: Subordinate financing declared on the application, USD; null if none.
note_rate_pct: Annual interest rate locked before the decision, in percent (4.25 means 4.25%).
term_months: Amortisation term, months.
appraised_value: Property value from the pre-decision appraisal, USD.
purchase_price: Contract price of the property, USD; null for refinances.
living_area_sqft: Finished living area, square feet.
occupancy: Intended use of the property (PRIMARY, SECOND, INVESTMENT).
property_tax: Property tax, USD per year.
hazard_premium: Homeowner's insurance premium, USD per year.
gross_income: Verified gross income, USD per year.
other_debt_payments: Required payments on non-mortgage debt at application, USD per month.
liquid_assets: Verified cash and securities at application, USD.
job_tenure_months: Time with the current employer at application, months.
address_months: Time at the current address at application, months.
marital_status: Borrower's marital status (M married, U unmarried, S separated).
fico: Bureau score pulled at application, 300 to 850.
revolving_balance: Total revolving balances on the application bureau pull, USD.
revolving_limit: Total revolving limits on the application bureau pull, USD.
oldest_trade_date: Opening date of the oldest tradeline on the application bureau pull.
market_rate_bps: Survey average mortgage rate in the week before the rate lock, basis points.
treasury_10y_bps: Ten-year Treasury yield on the day of the rate lock, basis points.
channel: Origination channel (RETAIL, BROKER, ONLINE).
inquiry_date: Date of a hard credit inquiry; the table holds the full history to the present.
returned_date: Date a cheque or debit was returned unpaid; the table holds the full history to the present.
default_24m: Target; 1 if the loan reached 90 days past due within 24 months of funding, else 0.
