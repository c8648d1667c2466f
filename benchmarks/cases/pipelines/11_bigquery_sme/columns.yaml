application_id: Application identifier
business_id: Business identifier
application_date: Date the application was submitted and scored
defaulted_12m: 1 if the loan defaulted within 12 months of origination
direction: CR for money in, DR for money out
amount_minor: Transaction amount, US cents
running_balance: Account balance after the transaction, USD
is_returned: Whether the item was returned unpaid at posting
posted_date: Date the transaction posted
commercial_score: Bureau business score, 1 to 100
revolving_balance: Drawn revolving credit, USD
revolving_limit: Total revolving limit, USD
pulled_date: Date the bureau report was pulled
days_past_due: Arrears at the snapshot, days
snapshot_date: Month-end date of the account snapshot
incorporation_date: Date the business was incorporated
requested_amount: Loan amount requested, USD
annual_revenue: Last fiscal year's revenue, USD per year
ebitda: Last fiscal year's EBITDA, USD per year
debt_service: Existing debt repayments, USD per month
current_assets: Current assets at application, USD
current_liabilities: Current liabilities at application, USD
employee_count: Number of employees
collateral_value: Appraised collateral at application, thousands of USD
term_months: Requested term, months
naics_code: Six-digit NAICS industry code
owner_experience: Principal owner's industry experience, years
owner_ms: Principal owner's marital status (M, S, D, W)
