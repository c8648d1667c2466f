unit_no: Fleet number of the tractor.
week_end: Sunday that closes the reporting week; one row per tractor per week, without gaps.
breakdown_28d: 1 if the tractor had a roadside breakdown in the 28 days after week_end, else 0.
in_service_date: Date the tractor joined the fleet new.
service_interval: Manufacturer's distance between scheduled services, kilometres.
tare_weight: Empty weight of the tractor and standard trailer, kg.
gross_rating: Gross combination weight rating, kg.
odometer: Odometer at week_end, miles.
odometer_at_service: Odometer at the latest scheduled service on or before week_end, miles.
last_service_date: Date of the latest scheduled service on or before week_end.
tread_steer: Lowest steer tyre tread depth at that week's inspection, mm.
tread_drive: Lowest drive tyre tread depth at that week's inspection, mm.
miles: Distance driven in the week, miles.
engine_hours: Engine running time in the week including idling, hours.
idle_minutes: Time idling in the week, minutes.
fuel_gal: Diesel burned in the week, US gallons.
def_gal: Diesel exhaust fluid used in the week, US gallons.
avg_payload: Distance-weighted mean payload in the week, kg.
coolant_max: Highest coolant temperature in the week, °C.
oil_temp_max: Highest engine oil temperature in the week, °C.
oil_pressure: Mean oil pressure at cruise in the week, kPa.
rest_volts: Mean battery voltage before engine start in the week, V.
crank_volts: Mean battery voltage during cranking in the week, V.
dpf_regens: Number of particulate filter regenerations in the week.
fault_count: Number of diagnostic trouble codes raised in the week.
red_lamp_events: Number of red stop-lamp warnings in the week.
top_spn: J1939 suspect parameter number identifying the component with most faults in the week (e.g. 100 oil pressure, 3251 filter pressure).
repair_spend: Workshop cost booked in the week, USD.
