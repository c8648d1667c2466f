offer_id: Renewal offer identifier
policy_no: Policy number, constant across terms
offer_date: Date the renewal offer was mailed, 45 days before expiry; the scoring date
first_bound_date: Date the policy was first bound
expiring_premium: Premium for the expiring term, USD per year
offered_premium: Premium offered for the new term after discounts, USD per year
competitor_quote: Median competitor price for the same risk from the comparative rater on the offer date, USD per month
discount_pct: Total discount applied to the offer, percent (0 to 35)
dwelling_limit: Coverage A limit, USD
all_peril_deductible: All-other-perils deductible, USD
wind_deductible_pct: Wind and hail deductible, percent of Coverage A (1, 2 or 5)
living_area: Finished living area, square feet
year_built: Calendar year the home was built
roof_year: Calendar year the roof was last replaced as known on the offer date; blank if original
has_auto: 1 if the household held an auto policy with us on the offer date
has_umbrella: 1 if the household held an umbrella policy with us on the offer date
pay_plan: Billing plan on the expiring term (escrow, autopay, invoice)
faith_group: Religious affiliation of the named insured, from the marketing data append
agency_code: Servicing agency
call_date: Date of a call to the service centre
call_reason: Reason logged for the call (billing, complaint, coverage, claim)
claim_closed_date: Date the claim was closed
claim_paid: Indemnity paid at closure, USD
lapsed: 1 if the policy was not in force 30 days after expiry, else 0
