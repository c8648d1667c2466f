truck_id: Fleet number
week_end: Sunday that closes the reporting week; the prediction is made that night
model: Make and model
depot: Home depot
in_service_date: Date the truck entered service
kerb_mass: Unladen mass of tractor and trailer, kg
gross_mass_limit: Permitted gross combination mass, kg
tyre_spec: Recommended cold tyre pressure, psi
service_interval: Manufacturer's service interval, miles
warranty_distance: Powertrain warranty limit, miles
distance: Distance driven in the week, km
engine_time: Engine running time in the week, idling included, hours
idle_time: Time idling in the week, minutes
fuel_used: Diesel burned in the week, litres
def_used: Diesel exhaust fluid used in the week, litres
payload: Distance-weighted mean payload in the week, tonnes
climb: Total ascent in the week, m
harsh_brakes: Number of harsh braking events in the week
dpf_regens: Number of particulate filter regenerations in the week
coolant_temp_max: Highest coolant temperature in the week, degrees C
air_temp: Mean outside temperature in the week, degrees C
tyre_pressure: Lowest cold tyre pressure in the week, kPa
crank_voltage: Lowest battery voltage while cranking in the week (24 V system), volts
oil_pressure: Mean warm-idle oil pressure in the week, kPa
fault_codes: Number of diagnostic trouble codes raised in the week
odometer: Odometer at week end, km
last_service_date: Date of the latest service on or before week end
last_service_odometer: Odometer at that service, km
breakdown_next_4w: 1 if the truck needs roadside assistance in the four weeks after week_end
