pipe_id: Asset identifier of the pipe segment.
install_year: Calendar year the segment was laid.
material: Pipe material (CI cast iron, DI ductile iron, PVC, AC asbestos cement).
lined: 1 if the segment had an internal lining at the end of 2022, else 0.
diameter: Internal diameter, mm.
wall: Original wall thickness, mm.
pit_depth: Deepest corrosion pit at the last inspection before 2023, inches; blank if never inspected.
seg_length: Length of the segment, metres.
cover: Depth of soil above the pipe, metres.
frost_depth: Design frost penetration depth, cm.
elev_up: Elevation at the upstream node, metres above sea level.
elev_down: Elevation at the downstream node, metres above sea level.
p_mean: Mean operating pressure in 2022, kPa.
p_max: Highest logged pressure in 2022, kPa.
p_min: Lowest logged pressure in 2022, kPa.
p_rating: Pressure class of the pipe, psi.
flow: Mean flow in 2022, litres per second.
services: Number of customer connections on the segment at the end of 2022.
soil_resistivity: Soil resistivity, ohm-cm.
soil_ph: Soil pH.
soil_unit: Numeric identifier of the soil survey map unit; the numbers have no order.
aadt: Average daily traffic on the road above in 2022, vehicles per day.
truck_pct: Heavy vehicles as a percentage of traffic in 2022 (0 to 100).
repair_spend_fy23: Emergency repair cost booked to the segment from July 2022 to June 2023, USD.
break_date: Date of a recorded main break; the log runs from 2000 to March 2024.
broke_2023: Target; 1 if the segment broke during calendar 2023, else 0.
