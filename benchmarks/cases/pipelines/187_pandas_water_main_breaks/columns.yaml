segment_id: GIS identifier of the pipe segment
plan_year: Calendar year being predicted; scoring happens on its first day
broke_in_year: 1 if the segment had a break during plan_year
zone: Pressure zone
install_year: Calendar year the pipe was laid
design_life: Expected service life for the pipe class [years]
material: CI cast iron, DI ductile iron, AC asbestos cement, PVC
lined: 1 if the pipe had an internal lining at the start of plan_year
diameter: Nominal bore [in]
length: Segment length [ft]
wall_thickness: Original wall thickness [mm]
pit_depth: Deepest corrosion pit at the last inspection before plan_year [mm]
tensile_strength: Tensile strength of the pipe material [MPa]
pressure_rating: Rated working pressure [kPa]
service_count: Number of service connections on the segment
max_pressure: Highest modelled pressure in the previous year [psi]
min_pressure: Lowest modelled pressure in the previous year [psi]
peak_flow: Modelled peak-hour flow in the previous year [L/s]
soil_resistivity: Soil resistivity from the regional survey [ohm-cm]
soil_ph: Soil pH from the regional survey
cover_depth: Depth from the surface to the crown of the pipe [ft]
aadt: Traffic on the road above in the previous year [vehicles/day]
truck_pct: Heavy vehicles as a share of that traffic [%]
break_date: Date a break was reported and repaired
repair_cost: Cost of the repair, booked on the day [CAD]
weather_year: Calendar year of the weather summary
frost_depth: Deepest frost penetration in weather_year [cm]
rainfall: Total precipitation in weather_year [mm]
evapotranspiration: Total potential evapotranspiration in weather_year [mm]
