term_id: Policy term key
property_id: Insured location key
effective_date: First day of the 12-month policy term
customer_since: Date of the customer's first policy
year_built: Calendar year of construction
repipe_year: Calendar year of the last full repipe before the term, blank if none
pipe_material: Main supply pipe material
heater_installed: Install date of the water heater in place at the start of the term
heater_warranty: Length of the water heater tank warranty, months
full_baths: Number of full bathrooms
half_baths: Number of half bathrooms
kitchens: Number of kitchens
living_area: Total finished area, square feet
finished_basement_area: Finished area below grade, square feet
storeys: Number of storeys above grade
auto_shutoff: 1 if an automatic water shutoff is fitted at the start of the term
coverage_a: Dwelling limit, USD
replacement_cost: Estimated cost to rebuild at quote, USD
deductible: All-other-perils deductible, USD
occupants: Number of residents declared
weeks_unoccupied: Weeks per year the home is empty, as declared on the application
religion: Religious affiliation of the named insured, from the marketing data append
freeze_days: Days per year below freezing, 1981-2010 climate normal
water_hardness: Hardness of the local supply, mg/L as CaCO3
zip_code: Five-digit ZIP code of the property
county: County of the property
reported_date: Date a loss at the property was reported
peril: Cause of loss as reported (water, fire, wind, theft, other)
first_estimate: Damage estimate recorded on the day of report, USD
inspection_date: Date of an underwriting or post-loss inspection
subfloor_moisture: Highest subfloor moisture content found at the inspection, percent
water_claim: 1 if a non-weather water claim occurred during the term
