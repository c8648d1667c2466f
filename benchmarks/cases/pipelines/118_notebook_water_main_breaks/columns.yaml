segment_id: Pipe segment identifier
dma: District metered area the segment belongs to
laid_on: Date the pipe was laid
lined_on: Date the pipe was relined; empty if never
design_life: Design life for the pipe material, years
material: Pipe material (CI cast iron, DI ductile iron, ST steel, AC asbestos cement, PVC, PE)
seg_length: Segment length, m
n_services: Number of service connections at the end of 2021
bore: Internal diameter, mm
wall: Original wall thickness, mm
pit_depth: Deepest corrosion pit at the last inspection before 2022, mm; empty if not inspected
peak_flow: Modelled peak-hour flow in 2021, litres per second
p_max: Highest operating pressure in 2021, metres of water head
p_min: Lowest operating pressure in 2021, metres of water head
p_class: Rated working pressure of the pipe, bar
elev_start: Pipe level at the start node, m above datum
elev_end: Pipe level at the end node, m above datum
soil_res: Soil resistivity from the 2018 survey, ohm-cm
soil_ph: Soil pH from the 2018 survey
soil_unit: Map legend number of the soil type (11 clay, 12 peat, 23 sand, 31 chalk, 40 made ground)
cover: Depth of soil above the pipe crown, m
frost_depth: Design frost penetration depth, cm
aadt: Average traffic on the road above in 2021, vehicles per day
hgv_pct: Heavy goods vehicles as a share of that traffic, percent
break_date: Date a break was reported; the log covers 2000 to mid-2023
broke_2022: Target; 1 if the segment broke at least once during 2022
