unit_id: Fleet number of the tractor unit.
driver_id: Staff number of the unit's main driver that week.
depot: Home depot code.
week_end: Sunday that closes the week; one row per unit per week.
in_service: Date the unit entered service.
warranty_end: End date of the warranty agreed at purchase.
odometer: Odometer at the end of the week, km.
distance: Distance driven in the week, km.
engine_time: Engine running time in the week, hours.
idle_time: Idling time in the week, minutes.
fuel_used: Diesel used in the week, litres.
def_used: Diesel exhaust fluid used in the week, litres.
kerb_mass: Unladen mass of tractor and standard trailer, kg.
payload: Mean load carried in the week, tonnes.
gross_limit: Maximum permitted combination mass, kg.
harsh_brakes: Harsh braking events in the week.
coolant_max: Highest coolant temperature in the week, Celsius.
ambient_mean: Mean outside temperature in the week, Celsius.
oil_press_min: Lowest warm oil pressure in the week, kPa.
tyre_press_min: Lowest cold drive-axle tyre pressure in the week, psi.
tyre_press_spec: Specified cold drive-axle tyre pressure, kPa.
crank_volts: Lowest battery voltage while cranking in the week, V.
soot_load: Particulate filter soot load, percent; read only at workshop visits and null in other weeks.
regens: Active particulate filter regenerations in the week.
fault_count: Diagnostic trouble codes raised in the week.
last_spn: J1939 suspect parameter number identifying the component in the most recent fault as of week end.
service_odometer: Odometer at the last service on or before week end, km.
service_interval: Prescribed distance between services, km.
service_date: Date of the last service on or before week end.
open_defects: Driver-reported defects still open at week end.
hired_on: Date the driver was hired.
yob: Driver's year of birth.
citizenship: Driver's nationality, ISO alpha-2.
breakdown_next_4w: 1 if the unit needed roadside recovery in the four weeks after week end, else 0.
