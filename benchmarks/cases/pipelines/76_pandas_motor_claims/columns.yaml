renewal_id: Key of the policy renewal.
policy_no: Policy number, constant across renewals.
renewal_date: First day of the new annual term; the moment of prediction.
first_inception: Date the policy first started with the insurer.
licence_date: Date the main driver obtained a full licence.
first_registration: Date the vehicle was first registered.
cancel_date: Date the renewed term was cancelled early (sale, write-off, non-payment); null if it ran its full year.
ncd_years: No-claims discount entitlement going into the renewal, years.
penalty_points: Licence penalty points declared at renewal.
pay_plan: Payment plan chosen at renewal (annual, monthly).
vehicle_use: Class of use (social, commuting, business).
gender: Gender of the main driver (M, F, X).
named_drivers: Number of drivers on the policy, including the main driver.
postcode: Five-digit postal code where the vehicle is kept, stored as an integer.
vehicle_model: Make and model code.
engine_kw: Maximum engine power, kW.
kerb_weight: Unladen vehicle mass, kg.
vehicle_value: Market value at renewal, EUR.
list_price: Price when new, EUR.
compulsory_excess: Deductible set by the insurer, EUR.
voluntary_excess: Additional deductible chosen by the customer, EUR.
overnight_parking: Where the vehicle is kept at night (garage, driveway, street).
odometer: Odometer reading declared at renewal, km.
declared_distance: Distance the customer declared for the expiring year, km.
box_distance: Distance logged by the telematics box in the 12 months before renewal, miles.
harsh_brakes: Harsh braking events in the 12 months before renewal.
trips: Number of trips in the 12 months before renewal.
drive_hours: Total driving time in the 12 months before renewal, hours.
night_minutes: Driving time between 23:00 and 05:00 in the 12 months before renewal, minutes.
motorway_minutes: Driving time on motorways in the 12 months before renewal, minutes.
expiring_premium: Annual premium of the term that is ending, EUR.
claim_id: Key of a claim.
notified_date: Date the claim was reported to the insurer.
claim_next_year: Target; 1 if an at-fault claim occurred in the 12 months from renewal_date, else 0.
