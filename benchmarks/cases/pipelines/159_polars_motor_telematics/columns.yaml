renewal_id: One renewal of one policy
policy_id: Policy number
quote_date: Date the renewal price is calculated
licence_date: Date the main driver obtained a full licence
driver_sex: Sex of the main driver, M or F
first_registered: Date the vehicle was first registered
engine_power: Maximum engine power, kW
kerb_weight: Kerb weight, kg
vehicle_value: Market value at quote, EUR
vehicle_group: Vehicle rating group code
ncd_years: Claim-free years at quote
overnight_parking: Where the car is kept at night (garage, driveway, street)
declared_distance: Driving distance declared by the customer, km per year
trip_start: Local start time of the trip; the trip table holds every trip up to the latest load
distance: Trip length, metres
duration: Trip duration, seconds
max_speed: Highest GPS speed on the trip, m/s
speeding_time: Time above the posted limit, seconds
phone_time: Time handling the phone while moving, seconds
peak_decel: Strongest deceleration on the trip, m/s2, positive
harsh_brakes: Number of harsh braking events on the trip
harsh_corners: Number of harsh cornering events on the trip
road_class: Main road type of the trip (urban, rural, motorway)
impact_flag: 1 if the accelerometer registered a possible collision on the trip
at_fault_claim: 1 if there was an at-fault claim in the policy year following the renewal
