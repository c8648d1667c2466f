policy_no: Policy number
valuation_date: Date the policy is scored; policy fields are as they stood on this date unless stated
issue_date: Date the policy was issued
level_term: Length of the level-premium period, years
face_amount: Death benefit, USD
modal_premium: Premium per instalment, USD per billing period (see pay_mode)
pay_mode: Billing frequency (M monthly, Q quarterly, S semi-annual, A annual)
pay_method: Payment method (EFT automatic bank draft, CARD recurring card, CHECK paper bill)
hh_income: Household income declared at underwriting, USD per year
market_quote: Median competitor premium for the same cover on the valuation date, USD per year
rider_count: Number of riders attached
portal_user: 1 if the owner has an online account
other_policies: Number of other policies the owner holds with the company
faith_cd: Religious affiliation of the owner from the marketing append (NONE if unaffiliated)
channel: Sales channel (DIRECT, CAPTIVE, BROKER)
agency_id: Identifier of the selling agency
agent_end_date: Date the selling agent left the company; empty if still active
owner_zip: Five-digit ZIP code of the policy owner, stored as an integer
agency_zip: Five-digit ZIP code of the selling agency, stored as an integer
due_date: Date the premium bill was due
paid_date: Date the bill was paid in full; empty if never paid
billed_amount: Amount of the bill, USD
call_date: Date of a call to the service centre; the log runs to the extract date, over a year after valuation
call_reason: Reason logged during the call (BILLING, COMPLAINT, CHANGE, OTHER)
hold_time: Time the caller spent on hold, seconds
lapsed_12m: Target; 1 if the policy lapses in the 12 months after the valuation date
