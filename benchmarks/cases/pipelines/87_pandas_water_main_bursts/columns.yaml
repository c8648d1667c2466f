pipe_ref: Asset reference of the pipe segment
plan_year: Calendar year being predicted; consecutive years for each pipe, scored on 1 January
laid_year: Year the pipe was installed
design_life: Design life for the material, years
material: Pipe material (CI cast iron, DI ductile iron, ST steel, PE, PVC, AC)
seg_length: Segment length, m
bore: Internal diameter, mm
wall: Wall thickness when new, mm
pit_depth: Deepest corrosion pit at the last survey before the plan year, mm
survey_year: Year of the last condition survey before the plan year
n_services: Number of service connections at the start of the plan year
mean_flow: Average flow in the previous year, litres per second
night_flow: Average flow between 02:00 and 04:00 in the previous year, litres per second
head_max: Highest steady pressure in the previous year, metres of head
head_min: Lowest steady pressure in the previous year, metres of head
surge_head: Design allowance for transient overpressure, metres of head
pressure_class: Rated pressure of the pipe, bar
resistivity: Soil resistivity, ohm metres
soil_ph: Soil pH
soil_class: Soil map legend number (1 chalk, 2 peat, 3 sand, 4 clay, 5 made ground, 6 loam); the order is arbitrary
clay_pct: Clay content of the soil, percent
cover_depth: Depth from the surface to the crown of the pipe, m
frost_depth: Deepest frost penetration in the previous year, cm
smd_peak: Peak soil moisture deficit in the previous summer, mm
hgv_count: Heavy goods vehicles per day on the road above in the previous year
complaints: Low-pressure and discolouration complaints in the previous year
repair_spend: Cost of reactive repairs on the segment during the plan year, GBP
burst: Target; 1 if the segment burst during the plan year
