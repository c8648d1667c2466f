segment_id: GIS identifier of the pipe segment
plan_year: Calendar year being predicted; each segment has one row for each consecutive year
install_year: Year the segment was laid
length: Segment length (m)
material: CI cast iron, DI ductile iron, ST steel, PVC, PE polyethylene, AC asbestos cement
lined: 1 if the segment had an internal lining at the start of the plan year
diameter: Internal diameter (mm)
wall: Original wall thickness (mm)
pit_depth: Deepest corrosion pit found at the last survey before the plan year (mm)
survey_year: Year of the last condition survey before the plan year
service_taps: Number of service connections at the start of the plan year
cover: Depth from the surface to the pipe crown (m)
peak_flow: Peak flow in the previous year (L/s)
p_max: Highest operating pressure in the previous year (bar)
p_min: Lowest operating pressure in the previous year (bar)
p_rated: Manufacturer's rated working pressure (psi)
resistivity: Soil resistivity (ohm-cm)
soil_ph: Soil pH
frost_depth: Deepest frost penetration in the previous calendar year (m)
soil_unit: Map unit number from the national soil survey legend
aadt: Average daily traffic on the road above in the previous year (vehicles/day)
hgv_share: Heavy goods vehicles as a percentage of that traffic (0-100)
water_table: Typical depth from the surface to groundwater (m)
night_flow: Mean minimum night flow in the segment's metered district during the year before the plan year (L/s)
surge_events: Pressure transients logged during the year before the plan year
breaks_in_year: Number of breaks on the segment during the plan year (the outcome)
