offer_id: Renewal offer identifier.
policy_no: Policy number; stays the same across annual renewals.
offer_date: Date the renewal offer was issued.
renewal_date: Date the current term is due to end, as printed on the offer.
first_inception: Date the policy first went on cover.
lapsed: 1 if the offer was not taken up within 30 days of the renewal date, else 0.
offered_premium: Annual premium offered for the new term, after discounts, USD.
expiring_premium: Annual premium of the term now ending, USD.
list_premium: Annual premium for the new term before discounts, USD.
market_quote: Median competitor price for the same risk, obtained the week before the offer, USD per month.
discount_pct: Standard rating discount on the offer, percent of list premium (0 to 30).
dwelling_limit: Dwelling cover limit on the offer, USD.
contents_limit: Contents cover limit on the offer, USD.
deductible: All-perils deductible on the offer, USD.
other_policies: Number of other policies the household held on the offer date.
pay_method: Payment method on the offer date (ESCROW, AUTOPAY, INVOICE).
year_built: Year the dwelling was built.
living_area: Finished living area, square feet.
hh_affil: Household religious affiliation from the marketing data append (CHR, JEW, MUS, HIN, OTH, NON).
agent_code: Code of the servicing agent.
contact_date: Date of a customer call to the service centre.
contact_reason: Reason logged for the call (BILLING, CHANGE, CLAIM, COMPLAINT).
queue_time: Time the caller waited before being answered, seconds.
