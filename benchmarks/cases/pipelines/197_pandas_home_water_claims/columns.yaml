term_id: Identifier of the policy year
policy_no: Policy number, constant across renewals
term_start: First day of the policy year, when the risk is priced
customer_since: Date the customer first took a policy
broker_id: Placing broker
salutation: Proposer's title (Mr, Mrs, Ms, Miss, Dr, other)
postcode_sector: Postcode sector of the property
property_type: detached, semi, terrace or flat
year_built: Year of construction
year_replumbed: Year the plumbing was last replaced as declared at quote, blank if never
pipe_material: Main supply pipe material
bathrooms: Number of bathrooms
kitchens: Number of kitchens
utility_rooms: Number of utility rooms
floor_area: Internal floor area of the main building, square feet
extension_area: Floor area of extensions from planning records, square metres
block_storeys: Number of storeys in the block, flats only
flat_level: Floor the flat is on, ground is 0
boiler_serviced: Date of last boiler service as declared at quote
leak_device: Leak detection fitted at quote (none, alarm, shutoff)
buildings_si: Buildings sum insured, GBP
contents_si: Contents sum insured, GBP
eow_excess: Compulsory escape-of-water excess, GBP
voluntary_excess: Voluntary excess, GBP
expiring_premium: Annual premium of the previous policy year, GBP
occupants: Number of people living at the property
days_unoccupied: Days per year the home is usually empty, declared at quote
water_hardness: Water hardness in the sector, mg/L calcium carbonate
frost_days: Air frost days per year, 1981-2010 average
mains_pressure: Typical mains water pressure, bar
area_code: Numeric identifier of the water company supply zone
notified_date: Date the claim was notified
peril: Claim peril (EOW, FIRE, THEFT, STORM, AD)
eow_claim: 1 if an escape-of-water claim occurs during the policy year
