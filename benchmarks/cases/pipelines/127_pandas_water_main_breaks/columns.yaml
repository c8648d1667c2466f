segment_id: GIS identifier of the pipe segment.
plan_year: Calendar year being predicted; one row per segment per year, without gaps.
broke: 1 if the segment had a break during plan_year, else 0.
install_year: Year the pipe was laid.
design_life: Design life for the pipe type, years.
length_ft: Segment length, feet.
material: Pipe material (CI, DI, STEEL, PVC, HDPE, AC).
factory_lined: 1 if the pipe was lined when laid, else 0.
bore_mm: Internal diameter, mm.
wall_mm: Wall thickness as laid, mm.
service_count: Number of service connections at the start of plan_year.
pressure_class: Rated working pressure of the pipe, kPa gauge.
p_max: Highest operating pressure in the year before plan_year, psi gauge.
p_min: Lowest operating pressure in the year before plan_year, psi gauge.
surge_allowance: Design allowance for transient pressure, psi.
peak_flow: Peak-hour flow in the year before plan_year, litres per second.
mean_flow: Mean flow in the year before plan_year, litres per second.
cover_depth: Depth from the surface to the pipe crown, metres.
frost_depth: Design frost penetration depth for the location, inches.
water_table_depth: Typical depth from the surface to groundwater, metres.
soil_resistivity: Soil resistivity from the baseline survey, ohm-cm.
soil_ph: Soil pH from the baseline survey.
soil_moisture: Soil moisture from the baseline survey, percent by weight.
aadt: Average daily traffic on the road above in the year before plan_year, vehicles per day.
truck_pct: Heavy vehicles as a share of that traffic, percent (0 to 100).
leak_reports: Number of leak reports on the segment during plan_year.
breaks_to_date: Number of breaks on the segment before 1 January of plan_year.
last_break_year: Year of the latest break before plan_year; blank if none.
