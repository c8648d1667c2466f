bus_id: Fleet number of the bus.
week_end: Sunday that closes the reporting week. Every bus has a row for every week.
depot: Home depot code that week.
route_no: Public number of the route the bus ran most that week.
cell_lot: Production lot of the pack's cells.
pack_installed: Date the pack in use that week was installed.
rated_kwh: Nameplate pack capacity, kWh.
nominal_v: Nominal pack voltage, V.
usable_kwh: Full-charge capacity estimated by the battery management system at week end, kWh.
lifetime_mwh: Energy discharged from installation up to week end, MWh.
discharge_kwh: Energy drawn from the pack during the week, kWh.
regen_kwh: Energy recovered by braking during the week, kWh.
hvac_energy: Energy used for cabin heating and cooling during the week, MJ.
distance_km: Distance driven during the week, km.
drive_hours: Time in motion during the week, hours.
climb_m: Total ascent during the week, m.
ac_charge_kwh: Energy from depot AC charging during the week, kWh.
dc_charge_kwh: Energy from DC fast charging during the week, kWh.
charge_sessions: Number of charging sessions during the week.
peak_charge_kw: Highest charging power during the week, kW.
peak_current_a: Highest pack current during the week, A.
soc_max: Highest state of charge during the week, percent.
soc_min: Lowest state of charge during the week, percent.
hours_above_95: Hours spent above 95 percent state of charge during the week.
cell_v_max: Highest cell voltage at the week's last rest check, V.
cell_v_min: Lowest cell voltage at the week's last rest check, V.
resistance_mohm: Pack DC resistance estimated at week end, milliohms.
resistance_new_mohm: Pack DC resistance at installation, milliohms.
isolation_kohm: Lowest pack-to-chassis isolation resistance during the week, kilohms.
module_temp_max: Weekly mean temperature of the hottest module, degrees Celsius.
module_temp_min: Weekly mean temperature of the coolest module, degrees Celsius.
pack_temp_mean: Weekly mean pack temperature, degrees Celsius.
ambient_temp: Weekly mean outside temperature, degrees Celsius.
coolant_in: Weekly mean coolant temperature at the pack inlet, kelvin.
bms_warnings: Number of battery management warnings during the week.
pack_fault_8w: 1 if a pack fault took the bus out of service in the 8 weeks after week end, else 0.
