seg_id: Pipe segment identifier.
plan_year: Calendar year being predicted; the prediction is made on 1 January of this year.
laid_year: Calendar year the segment was installed.
material: Pipe material (CI cast iron, DI ductile iron, ST steel, PVC, PE, AC asbestos cement).
seg_len: Segment length, m.
bore: Internal diameter, mm.
wall: Nominal wall thickness, mm.
p_rating: Manufacturer's rated working pressure, psi.
n_services: Number of service connections on the segment, as built.
invert_up: Pipe level at the upstream end, m above datum.
invert_down: Pipe level at the downstream end, m above datum.
cover: Depth of ground above the pipe, m.
soil_res: Soil resistivity from the installation survey, ohm-m.
soil_ph: Soil pH from the installation survey.
soil_class: Soil map legend code (1 sand, 2 peat, 3 chalk, 4 clay, 5 made ground, 6 gravel).
flow: Mean flow in the year before plan_year, litres per second.
p_mean: Mean pressure at the upstream end in the year before plan_year, bar.
p_max: Maximum pressure in the year before plan_year, bar.
p_min: Minimum pressure in the year before plan_year, bar.
frost_depth: Deepest frost penetration in the year before plan_year, cm.
aadt: Average daily traffic on the road above in the year before plan_year, vehicles per day.
hgv_pct: Heavy goods vehicles as a percentage of that traffic, 0 to 100.
n_breaks: Number of breaks on the segment during plan_year.
complaints: Number of low-pressure or discolouration complaints logged during plan_year.
repair_cost: Cost of reactive repairs on the segment during plan_year, CAD.
broke: Target. 1 if the segment broke at least once during plan_year, else 0.
