offer_id: Renewal offer key.
policy_id: Policy key.
offer_date: Date the renewal offer was issued, 21 to 45 days before renewal.
renewal_date: Date the current term is due to expire.
first_inception: Date the policy was first taken out.
offer_premium: Annual premium offered if paid in one sum, GBP.
expiring_premium: Annual premium for the expiring term, GBP.
instalment_quote: Price offered for paying by instalments, GBP per month.
market_quote: Mean of the five cheapest competitor annual premiums for the risk, obtained before the offer, GBP.
cpi_yoy: Latest annual consumer price inflation published by the offer date, percent.
expiring_discount: Discount on the expiring term, fraction of gross premium.
offer_discount: Discount in the offer, fraction of gross premium.
buildings_sum: Buildings sum insured in the offer, GBP.
contents_sum: Contents sum insured in the offer, GBP.
deductible: Buildings excess in the offer, GBP.
year_built: Year the property was built.
floor_area: Internal floor area, square feet.
construction: Wall type (1 brick, 2 stone, 3 timber frame, 4 concrete, 9 other).
roof_type: Roof covering (1 tile, 2 thatch, 3 slate, 4 felt, 9 other).
mortgagee_id: Key of the lender noted on the policy at the offer date; null if none.
other_policies: Number of other policies the customer held at the offer date.
pay_method: Payment method for the expiring term (DD, CARD_ON_FILE, CARD, CHEQUE).
channel: Original sales channel (AGG comparison site, DIR direct, BRK broker).
title: Policyholder's salutation (Mr, Mrs, Ms, Miss, Mx, Dr).
rating_area: Geographic rating area code.
contact_date: Date of an inbound customer contact.
reason: Reason logged during the contact (PRICE, COMPLAINT, CLAIM, ADMIN).
hold_time: Time the customer spent on hold, seconds.
lapsed: 1 if the policy was not renewed within 14 days of the renewal date, else 0.
