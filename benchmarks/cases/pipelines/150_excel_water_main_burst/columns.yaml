Pipe ID: Pipe segment reference
Assessment Date: Date the segment is scored; inputs are as of this date unless stated
Year Laid: Calendar year the pipe was installed
Material: CI cast iron, DI ductile iron, ST steel
Diameter: Internal diameter, mm
Wall Thickness: Original wall thickness, mm
Pit Depth: Deepest corrosion pit at the last survey before assessment, mm
Length: Segment length, m
Cover Depth: Depth of soil above the crown, m
Mean Pressure: Mean operating pressure over the previous year, bar
Max Pressure: Highest logged pressure over the previous year, bar
Min Pressure: Lowest logged pressure over the previous year, bar
Rated Pressure: Pressure class from the manufacturer's record, psi
Peak Flow: Peak daily flow from the hydraulic model, litres per second
Roughness C: Hazen-Williams coefficient, dimensionless
Soil Resistivity: Soil resistivity, ohm metres
Soil pH: Soil pH
Frost Depth: Design frost penetration, cm
Daily Traffic: Annual average traffic on the road above, vehicles per day
HGV Percent: Heavy goods vehicles as a percent of traffic (0 to 100)
Connections: Number of service connections on the segment
Bursts Prior 5y: Number of bursts in the five years before assessment
Last Burst Date: Most recent burst before assessment; blank if none
Repair Spend: Reactive repair spend on the segment in the 12 months following assessment, GBP
Zone: District metered area
Burst Next 12m: 1 if the segment burst in the 12 months after assessment, else 0
