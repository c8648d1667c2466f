unit_id: Tractor unit identifier
week_end: Sunday that closes the reporting week; the scoring date
distance: Distance driven in the week, km
engine_time: Engine running time in the week, hours
idle_time: Time idling in the week, hours
fuel_used: Diesel burned in the week, litres
def_used: Diesel exhaust fluid used in the week, litres
gross_weight: Distance-weighted mean gross combination weight in the week, kg
harsh_brakes: Number of harsh braking events in the week
dpf_regens: Number of active particulate filter regenerations in the week
coolant_max: Highest coolant temperature in the week, degrees C
oil_temp_max: Highest engine oil temperature in the week, degrees C
ambient_max: Highest air temperature along the week's routes, from the weather vendor, degrees F
tyre_pressure_min: Lowest cold tyre pressure in the week, kPa
battery_rest: Mean resting battery voltage in the week, V
battery_crank: Lowest battery voltage during cranking in the week, V
oil_pressure_idle: Mean oil pressure at hot idle in the week, kPa
fault_code_top: J1939 SPN identifying the most frequent fault in the week (for example 110 coolant temperature, 3251 DPF pressure)
fault_count: Number of diagnostic faults raised in the week
odometer: Odometer at week end, km
odometer_at_service: Odometer at the latest service on or before week end, km
gcwr: Manufacturer's gross combination weight rating, lb
placard_pressure: Recommended cold tyre pressure, psi
warranty_distance: Powertrain warranty limit, miles
service_interval: Manufacturer's distance between services, miles
in_service_date: Date the unit entered the fleet
breakdown_next_4w: 1 if the unit needed roadside assistance in the four weeks after week_end, else 0
