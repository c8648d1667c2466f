pipe_ref: GIS reference of the pipe segment
month_end: Last day of the month the row describes; scoring follows immediately
burst_next_qtr: 1 if the segment burst in the three months after month_end, else 0
dma: District metered area code
laid_date: Date the pipe was laid
last_repair_date: Latest repair completed on or before month_end; blank if none
material: Pipe material (CI cast iron, DI ductile iron, ST steel, PE, PVC, AC)
int_diam: Internal diameter, mm
wall_thk: Original wall thickness, mm
seg_len: Segment length, m
n_connections: Number of service connections fed through the segment
cover_depth: Depth of ground above the pipe crown, m
corrosion_rate: Design-table wall loss for the material and soil, micrometres per year
pn_rating: Nominal pressure rating, bar
surge_allowance: Modelled transient pressure rise at the segment, metres of water head
elevation: Pipe level above datum, m
p_avg: Mean pressure in the month, bar
p_max: Highest steady pressure in the month, bar
p_min: Lowest steady pressure in the month, bar
flow_avg: Mean flow in the month, litres per second
flow_peak: Peak hourly flow in the month, litres per second
flow_night: Mean minimum night flow in the month, litres per second
night_use_allowance: Legitimate night use per connection, litres per hour
soil_resistivity: Soil resistivity, ohm-cm
soil_ph: Soil pH
soil_moisture: Mean volumetric soil moisture in the month, percent
water_temp: Mean water temperature in the month, degrees C
ground_temp: Mean ground temperature at pipe depth in the month, degrees C
aadt: Average daily traffic on the road above in the previous calendar year, vehicles per day
hgv_pct: Heavy goods vehicles as a share of that traffic, percent (0-100)
frost_days: Number of days with ground frost in the month
bursts: Number of bursts recorded on the segment during the month ending on month_end
