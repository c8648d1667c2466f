unit_id: Fleet number of the tractor unit.
week_end: Sunday that closes the reporting week. One row per unit for every week.
breakdown_next_4w: 1 if the unit needed roadside recovery in the four weeks after week_end, else 0.
in_service_date: Date the unit joined the fleet, new.
gcw_rating: Rated gross combination weight, tonnes.
tyre_pressure_spec: Specified tyre pressure, kPa.
warranty_distance: Odometer reading at which the powertrain warranty ends, miles.
distance: Distance driven in the week, km.
odometer: Telematics odometer at the end of the week, km.
engine_hours: Hours the engine ran in the week, idling included.
idle_hours: Hours spent idling in the week.
fuel_used: Diesel used in the week, litres.
def_used: Diesel exhaust fluid used in the week, litres.
gross_weight: Mean gross combination weight in the week, kg.
harsh_brakes: Number of harsh braking events in the week.
overspeed_events: Number of engine overspeed events in the week.
coolant_max: Highest coolant temperature in the week, degrees Celsius.
ambient_mean: Mean outside temperature in the week, degrees Celsius.
oil_pressure: Median engine oil pressure at cruise in the week, kPa.
crank_voltage: Lowest battery voltage during cranking in the week, volts (12 V system).
tyre_pressure_min: Lowest tyre pressure in the week, kPa.
forced_regens: Number of forced particulate filter regenerations in the week.
fault_count: Number of diagnostic faults raised in the week.
top_spn: J1939 suspect parameter number identifying the week's most frequent fault (100 oil pressure, 110 coolant temperature, 111 coolant level, and so on); empty if none.
driver_tenure: Months the week's assigned driver had been with the fleet.
driver_yob: Year of birth of the week's assigned driver.
service_date: Date a scheduled service was completed and logged.
service_odometer: Odometer reading written on the workshop job card, miles.
deferred_items: Number of defects noted but left unrepaired at that service.
