certificate_no: Insurance certificate number, one per shipment
shipper_id: Account number of the insured shipper
bound_on: Date cover was bound and the shipment scored
had_claim: 1 if a loss or damage claim was made on the shipment, else 0
sum_insured: Insured value, USD
invoice_value: Commercial invoice total, in the invoice currency (EUR, JPY, CNY, INR, USD and others)
usd_per_unit: Exchange rate on the day before binding, USD per unit of invoice currency
freight_cost: Freight quoted at booking, USD
deductible: Deductible in the shipper's open cover, USD
cargo_weight: Weight of the goods and their packing, kg
cargo_volume: Volume of the goods, cubic metres
container_count: Number of containers booked
max_payload: Rated payload of one container, tonnes
tare_weight: Empty weight of one container, tonnes
reefer_setpoint: Booked refrigeration set point, degrees C; null for dry containers
route_max_temp: Long-run climatological maximum air temperature on the route for the sailing month, degrees C
hs_code: Six-digit Harmonized System commodity code, stored as an integer; the first two digits are the chapter
packing: Packing type (CRATES, PALLETS, CARTONS, DRUMS, BAGS, LOOSE)
etd: Departure date as scheduled at binding
eta: Arrival date as scheduled at binding
discharged_on: Date the containers were actually unloaded at the destination port
sea_distance: Planned sea distance, nautical miles
inland_distance: Planned road and rail distance at both ends, km
transshipments: Number of changes of vessel in the booked routing
trade_lane: Main ocean region of the booked routing
vessel_built: Year the booked vessel was built
psc_inspections: Port state control inspections of the vessel in the 36 months before binding
psc_deficiencies: Number of deficiencies found in those inspections
load_port_id: Key of the port of loading in the ports table
discharge_port_id: Key of the port of discharge in the ports table
shipper_claims_36m: Claims the shipper notified in the 36 months before binding
shipper_shipments_36m: Shipments the shipper insured in the 36 months before binding
