policy_no: Policy number; one row per policy in policies.csv
review_date: Date the in-force policy is scored (2021 to 2022 in this extract)
lapsed_12m: 1 if the policy lapsed in the 12 months after review_date, else 0
issue_date: Date the policy was issued
level_term: Length of the level premium period, years
face_amount: Death benefit at review, USD
modal_premium: Premium due at each instalment at review, riders included, USD per payment period (see pay_mode)
pay_mode: Payment frequency at review (M monthly, Q quarterly, S semi-annual, A annual)
pay_method: Payment method at review (ACH, CARD, CHECK, WIRE)
rider_count: Number of riders attached at review
rider_premium: Premium for riders at review, USD per year
market_quote: Median competitor premium for the same cover at review, USD per year
household_income: Household income declared at issue, USD per year
mortgage_balance: Mortgage outstanding declared at issue, USD; blank if none
insured_sex: Sex of the insured (F or M)
channel: Sales channel (TIED, BROKER, BANK, WEB, PHONE)
other_policies: Number of other policies the owner held with the company at review
agency_code: Code of the selling agency
agent_exit_date: Date the selling agent left the company; blank if still appointed
clawback_period: Period from issue during which commission can be reclaimed, months
attempt_date: Date of a premium collection attempt; billing.csv runs to December 2024
attempt_result: Result of the attempt, known the same day (PAID, NSF, DECLINED)
contact_date: Date of an inbound customer contact; contacts.csv runs to December 2024
contact_reason: Reason logged for the contact (PRICE, COMPLAINT, ADMIN, OTHER)
