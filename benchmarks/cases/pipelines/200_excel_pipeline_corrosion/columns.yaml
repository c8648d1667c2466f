segment_id: Pipeline segment identifier
assessment_date: Date of the integrity assessment, when the prediction is made
install_year: Year the segment was laid
coating: External coating type (FBE, Coal tar, Tape)
length: Segment length, km
outer_diameter: Outside diameter, mm
wall: Nominal wall thickness, mm
smys: Specified minimum yield strength, MPa
maop: Maximum allowable operating pressure, bar
op_pressure: Mean operating pressure in the year before assessment, bar
flow: Mean liquid flow rate, m3/h
water_cut: Water share of the flow, percent
co2: CO2 in the associated gas, mole percent
ili_date: Date of the latest in-line inspection before the assessment
pit_depth: Deepest metal loss at the latest inspection, mm
prev_ili_date: Date of the inspection before the latest one
prev_pit_depth: Deepest metal loss at the previous inspection, mm
anomalies: Metal-loss anomalies reported at the latest inspection
coupon_rate: Corrosion coupon rate in the year before assessment, mils per year
cp_potential: Instant-off pipe-to-soil potential at the last survey, mV
soil_resistivity: Soil resistivity, ohm-cm
soil_ph: Soil pH
repair_spend: Repair spend on the segment in the 24 months following the assessment, USD
leak_3y: 1 if the segment leaks within three years of the assessment
