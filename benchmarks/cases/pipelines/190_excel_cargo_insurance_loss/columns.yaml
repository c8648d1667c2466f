Shipment Ref: Certificate number for the shipment
Bind Date: Date cover is bound and the risk is scored, before sailing
ETD: Departure date on the booking at bind
ETA: Arrival date on the booking at bind
Delivered: Date the consignee signed for the goods
Invoice Value: Commercial invoice value, in the invoice currency (EUR, GBP or JPY)
FX Rate: US dollars per unit of the invoice currency at bind
Freight: Ocean freight charge on the booking, USD
Sum Insured: Insured value, USD
Deductible: Deductible per shipment, USD
Gross Weight: Cargo weight including packing, kg
Volume: Cargo volume, cubic metres
Containers: Number of containers booked
Max Payload: Payload limit of each container, metric tonnes
Distance: Planned sea distance, nautical miles
Transshipments: Number of planned changes of vessel
Vessel Built: Calendar year the booked vessel was built
Commodity: Commodity class
Stowage: Booked stowage, Deck or Hold
Prior Shipments: Number of the client's shipments completed in the three years before bind
Prior Claims: Number of claims reported on those shipments before bind
Origin Code: Numeric UN code of the country of loading
Destination Code: Numeric UN code of the country of discharge
Claim: 1 if the shipment gave rise to a loss or damage claim, else 0
