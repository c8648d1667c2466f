policy_no: Policy number
renewal_date: Start of the 12-month term being priced
first_inception: Date the customer first took out the policy
postal_code: Five-digit ZIP code of the property
year_built: Year of construction
year_replumbed: Year of the last full replumb before renewal; blank if never
pipe_material: Main supply pipe material
heater_age: Age of the water heater at renewal, months
bathrooms: Number of bathrooms
kitchens: Number of kitchens
utility_rooms: Number of laundry or utility rooms
storeys: Number of storeys
floor_area: Total floor area including any basement, square feet
basement_area: Basement area from the survey vendor, square metres
occupants: Number of people living at the property
occupancy: owner, tenant or second_home
leak_sensor: 1 if leak sensors are fitted at renewal
auto_shutoff: 1 if an automatic shut-off valve is fitted at renewal
building_si: Buildings sum insured, USD
contents_si: Contents sum insured, USD
deductible: Water damage deductible, USD
expiring_premium: Annual premium of the term that ends on renewal_date, USD
frost_days: Long-run average days below freezing at the location, days per year
vacant_days: Days per year the home is empty, as declared before renewal
mains_pressure: Static supply pressure reported by the utility, psi
water_hardness: Supply hardness, mg/L as CaCO3
prior_claims_5y: Number of claims in the five years before renewal
prior_paid_5y: Amount paid on those claims as of renewal, USD
has_service_plan: 1 if a plumbing service plan is held at renewal
inspected_2y: 1 if the plumbing was inspected in the two years before renewal
disability_flag: 1 if the policyholder has told us of a disability
water_claim: 1 if an escape-of-water claim occurs during the term
