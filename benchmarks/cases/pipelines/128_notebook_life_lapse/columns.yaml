policy_no: Policy number; one row per policy.
valuation_date: Date on which the in-force policy is scored.
lapsed_12m: 1 if the policy lapsed or was surrendered in the 12 months after valuation_date, else 0.
issue_date: Date the policy was issued.
surrender_charge_end: Contractual date on which surrender charges end, fixed at issue.
face_amount: Death benefit at valuation_date, USD.
modal_premium: Premium due per instalment at valuation_date, USD.
payments_per_year: Number of instalments per year (1, 2, 4 or 12).
initial_annual_premium: Annualised premium at issue, USD per year.
pay_method: Payment method at valuation_date (ach, card, check).
household_income: Household income stated at underwriting, USD per year.
account_value: Accumulated account value at valuation_date, USD.
surrender_charge: Charge that would apply on surrender at valuation_date, USD.
loan_balance: Outstanding policy loan at valuation_date, USD.
premiums_paid: Total premiums paid from issue to valuation_date, USD.
monthly_deduction: Cost of insurance and expense charges at valuation_date, USD per month.
credited_rate: Annual crediting rate at valuation_date, as a decimal (0.035 is 3.5%).
guaranteed_rate: Guaranteed minimum annual crediting rate, as a decimal.
treasury_10y: Ten-year Treasury yield on valuation_date, percent (e.g. 4.2).
rider_count: Number of riders in force at valuation_date.
channel: Sales channel (career, broker, bank, direct).
agency_code: Agency that sold the policy.
agent_active: 1 if the selling agent was still contracted at valuation_date, else 0.
religion: Policyholder's religious affiliation from the affinity marketing file.
late_payments_24m: Number of late instalments in the 24 months before valuation_date.
last_premium_date: Date of the most recent premium received as of the 2025 data extract.
contact_date: Date of a customer service contact.
contact_reason: Reason logged at the contact (billing, complaint, value_quote, other).
