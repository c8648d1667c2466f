policy_no: Policy number; each policy appears once in the snapshot.
snap_dt: Snapshot date on which the in-force policy is scored.
issue_dt: Date the policy was issued.
level_term: Length of the level-premium period, years.
face_amt: Death benefit at snap_dt, USD.
modal_prem: Premium per instalment at snap_dt, USD.
pay_freq: Number of instalments per year (1, 2, 4 or 12).
issue_annual_prem: Annualised premium at issue, USD per year.
competitor_quote: Cheapest comparable market quote at snap_dt, USD per year.
hh_income: Household income declared at issue, USD per year.
pay_method: Payment method at snap_dt (ACH, CARD, INVOICE).
card_expiry_dt: Expiry date of the payment card on file at snap_dt; null if not paying by card.
rider_cnt: Number of riders in force at snap_dt.
other_policies: Number of other policies the customer held with the company at snap_dt.
agent_start_dt: Date the selling agent was appointed.
agent_end_dt: Date the selling agent left the company, from today's agent register; null if still appointed.
dist_channel: Sales channel (AGENT, BANK, DIRECT).
affiliation: Religious affiliation of the policyholder, from the marketing data append.
last_login_dt: Last customer portal login on or before snap_dt.
bill_dt: Date an instalment fell due; the billing file runs to the present.
paid_dt: Date the instalment was paid; null if never paid.
contact_dt: Date of a customer service contact; the contact file runs to the present.
contact_reason: Reason logged at the time of contact (BILLING, COMPLAINT, CANCEL_INFO, OTHER).
handle_secs: Duration of the contact, seconds.
hold_mins: Part of the contact spent on hold, minutes.
lapsed_12m: Target. 1 if the policy lapsed in the 12 months after snap_dt, else 0.
