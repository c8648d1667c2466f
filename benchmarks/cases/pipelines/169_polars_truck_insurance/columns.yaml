driver_id: Driver key
as_of: Scoring date, the first of the month; one row per driver and month
fleet_id: Insured motor carrier key
sex: Sex shown on the driver's licence (M, F, X)
cdl_issued: Date the commercial licence was first issued
hire_date: Date the driver joined the carrier
model_year: Model year of the assigned tractor
odometer: Tractor odometer on the scoring date, miles
odometer_at_service: Odometer at the last service before the scoring date, miles
service_interval: Manufacturer's service interval, miles
cargo_class: Main cargo type (dry, reefer, flatbed, hazmat)
power_units: Number of tractors in the fleet on the scoring date
trip_end_date: Date the trip ended and was uploaded
distance: Trip distance, km
drive_time: Time in motion, seconds
night_time: Time in motion between 22:00 and 05:00, seconds
phone_time: Time in motion with a handheld phone in use, seconds
rest_before: Off-duty time before the trip, hours
harsh_brakes: Number of harsh braking events in the trip
lane_departures: Number of lane departure warnings in the trip
tailgating_alerts: Number of close-following alerts in the trip
top_speed: Highest speed in the trip, km/h
top_posted_limit: Posted limit where the highest speed was reached, mph
gross_weight: Loaded combination weight, lb
gvwr: Rated gross combination weight, lb
fuel_used: Diesel burned in the trip, litres
posted_date: Date a citation appeared on the motor vehicle record
points: Licence points for the citation
collision_90d: 1 if the driver had an at-fault collision in the 90 days from the scoring date
