unit_no: Fleet number of the tractor unit.
week_end: Sunday that closes the reporting week and on which the unit is scored; one row per unit per week.
in_service_date: Date the unit entered service.
odometer: Odometer at week_end, km.
distance: Distance driven in the week, km.
engine_hours: Engine running time in the week including idling, hours.
idle_time: Time spent idling in the week, minutes.
fuel_used: Diesel used in the week, litres.
def_used: Diesel exhaust fluid used in the week, litres.
gross_weight: Distance-weighted mean gross combination weight in the week, kg.
gcw_rating: Rated gross combination weight, kg.
harsh_brakes: Number of harsh braking events in the week.
harsh_accels: Number of harsh acceleration events in the week.
coolant_max: Highest coolant temperature in the week, degrees Fahrenheit.
oil_temp_max: Highest engine oil temperature in the week, degrees Celsius.
ambient_max: Highest outside air temperature in the week, degrees Celsius.
oil_pressure: Mean engine oil pressure at cruise in the week, kPa.
tyre_pressure_min: Lowest cold tyre pressure in the week, psi gauge.
tyre_pressure_spec: Specified cold tyre pressure, kPa gauge.
crank_voltage: Lowest battery voltage during cranking in the week, volts (12 V system).
dpf_regens: Number of active particulate filter regenerations in the week.
fault_count: Number of diagnostic trouble codes raised in the week.
top_spn: J1939 suspect parameter number identifying the component with the most trouble codes in the week (e.g. 100, 110, 3251).
odometer_last_service: Odometer at the last service on or before week_end, km.
last_service_date: Date of the last service on or before week_end.
service_interval: Manufacturer's service interval, miles.
warranty_distance: Odometer reading at which the powertrain warranty ends, miles.
repair_spend: Repair invoices posted in the week, CAD.
breakdown_next_28d: Target. 1 if the unit has a roadside breakdown in the 28 days after week_end, else 0.
