policy_ref: Policy reference.
renewal_date: Date the renewal is priced and the new policy year begins (renewals of 2021 to 2023).
licence_date: Date the main driver's licence was first issued.
licence_type: Licence held at renewal (full, provisional).
birth_country: Main driver's country of birth, ISO two-letter code.
penalty_points: Penalty points on the licence at renewal.
fault_claims_3y: Number of at-fault claims reported in the three years before renewal.
reg_year: Calendar year the vehicle was first registered.
engine_power: Maximum engine power, kW.
kerb_weight: Unladen vehicle mass, kg.
vehicle_value: Market value of the vehicle at renewal, GBP.
list_price: Price of the vehicle when new, GBP.
excess: Accidental damage excess chosen for the renewal quote, GBP.
declared_mileage: Annual distance declared for the renewal quote, miles per year.
overnight_parking: Where the vehicle is kept overnight (garage, drive, street).
territory_code: Three-digit identifier of the sales territory, assigned in alphabetical order of territory name.
local_theft_rate: Vehicle thefts per 1,000 vehicles in the territory in the year before renewal.
trip_date: Date of the trip; the feed holds every trip from device fitting to the present.
start_hour: Local hour at which the trip began, 0 to 23.
distance: Trip distance, km.
motorway_distance: Part of the trip driven on motorways, km.
duration: Trip duration, seconds.
idle_time: Time stationary with the engine on during the trip, seconds.
phone_time: Time handling a phone during the trip, minutes.
harsh_brakes: Number of harsh braking events on the trip.
harsh_corners: Number of harsh cornering events on the trip.
impact_alerts: Number of accelerometer shocks above 2.5 g on the trip.
top_speed: Highest speed on the trip, km/h.
limit_at_top_speed: Posted speed limit where the highest speed was reached, mph.
fault_claim_next_year: Target. 1 if an at-fault claim occurs in the 12 months from renewal_date, else 0.
