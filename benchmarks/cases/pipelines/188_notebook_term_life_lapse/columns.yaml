policy_no: Policy number
review_date: Date the in-force policy is scored, 60 days ahead of its anniversary
lapsed_12m: Policy lapsed for non-payment within 12 months of review_date (1 = yes)
issue_date: Date cover began
level_term: Length of the level-premium period, in years
face_amount: Death benefit, in thousands of US dollars
annual_premium: Annualized premium at review, in US dollars
next_premium: Annualized premium scheduled from the coming anniversary, known from the contract, in US dollars
market_premium: Median competitor quote for the same cover at review, in US dollars per month
household_income: Income stated at application, in US dollars per year
mortgage_balance: Mortgage outstanding at application, in US dollars
pay_method: EFT, CARD or BILL at review
payments_per_year: Number of installments billed per year at review
rider_count: Number of riders attached at review
other_policies: Number of other policies the household has with us at review
agent_start_date: Date the writing agent was appointed
agent_active: Whether the writing agent was still appointed at review (1 = yes)
channel: Distribution channel that sold the policy
religion: Religious affiliation from the purchased household marketing file
paid_to_date: Date through which premiums are paid, as of the latest warehouse refresh
due_date: Date an installment fell due
received_date: Date the installment was received; blank if it never was
contact_date: Date of a call to customer service
contact_reason: BILLING, COVERAGE or COMPLAINT
handle_time: Length of the call, in seconds
