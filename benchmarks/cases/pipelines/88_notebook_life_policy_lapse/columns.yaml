snap_id: Identifier of the policy anniversary record
policy_id: Policy number
snap_date: Policy anniversary on which the prediction is made
issue_date: Date the policy was issued
cover_end_date: Date cover ceased through lapse, death or expiry; empty if still in force when the extract was run
level_term: Length of the level premium period, years
face_amount: Death benefit, USD
modal_premium: Premium per instalment in the policy year just ended, USD
payments_per_year: Instalments per year (1, 2, 4 or 12)
renewal_premium: Premium for the coming policy year as notified 60 days before the anniversary, USD per year
market_quote: Cheapest competitor premium for the same cover at the anniversary, USD per month
hh_income: Household income stated at application, USD per year
n_riders: Number of riders attached at the anniversary
pay_method: Payment method at the anniversary (bank_draft, card_on_file, check, online_one_off)
late_payments: Instalments paid late in the policy year just ended
reinstatements: Number of reinstatements before the anniversary
agent_active: 1 if the selling agent was still contracted at the anniversary, else 0
agency_cd: Code of the selling agency
other_policies: Other policies the customer held with the company at the anniversary
faith_group: Policyholder's religion, from a marketing data append
last_login: Most recent portal login on or before the anniversary
contact_date: Date of a call to the service centre
reason: Reason logged for the call (billing, complaint, change, other)
hold_time: Time the caller spent on hold, seconds
lapsed: Target; 1 if the policy lapsed in the 12 months after the anniversary
