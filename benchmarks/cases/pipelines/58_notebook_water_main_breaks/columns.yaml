pipe_id: Asset number of the pipe segment.
plan_year: Planning year. The forecast is made on 1 January; each segment has one row for every consecutive year.
broke_in_year: 1 if the segment had at least one break during plan_year, else 0.
install_year: Year the segment was laid.
material_code: Pipe material (1 cast iron, 2 PVC, 3 ductile iron, 4 asbestos cement, 5 steel, 6 polyethylene).
diameter: Outside diameter, inches.
wall_thickness: Original wall thickness, mm.
pit_depth: Deepest corrosion pit at the last inspection before plan_year, mm.
length: Segment length, m.
cover_depth: Depth of soil over the pipe, m.
frost_depth: Greatest frost penetration in the calendar year before plan_year, cm.
pressure_mean: Mean operating pressure in the year before plan_year, kPa.
pressure_max: Highest pressure logged in the year before plan_year, kPa.
pressure_rating: Rated working pressure of the pipe, kPa.
service_connections: Number of customer connections on the segment on 1 January of plan_year.
soil_resistivity: Soil resistivity from the 2005 survey, ohm-cm.
soil_ph: Soil pH from the 2005 survey.
soil_class: Soil map unit code from the 2005 survey; an arbitrary integer label.
aadt: Average daily traffic on the road above in the year before plan_year, vehicles per day.
heavy_pct: Heavy vehicles as a percentage of aadt (0 to 100).
lined_year: Year the segment was relined, from today's asset register; empty if never relined.
zone_id: Pressure zone identifier.
repair_spend: Cost of emergency break repairs on the segment during plan_year, dollars.
break_date: Date of a main break. Breaks are logged on the day they occur; the log starts in 1995.
