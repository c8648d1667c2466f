bus_id: Fleet number
pack_id: Serial number of the pack fitted on the day
service_date: Service day, one row per bus per day; scoring happens at its close
depot: Home depot
pack_installed: Date the pack was fitted
nominal_energy: Nameplate pack energy [kWh]
nominal_capacity: Nameplate pack capacity [Ah]
lifetime_throughput: Energy discharged by the pack up to the end of the day [MWh]
distance: Distance driven in the day [miles]
drive_time: Time in motion [min]
soc_max: Highest state of charge in the day [%]
soc_min: Lowest state of charge in the day [%]
energy_out: Energy discharged in the day [kWh]
energy_regen: Energy recovered by braking [kWh]
hvac_energy: Energy used for cabin heating and cooling [Wh]
charge_energy: Energy taken from chargers [kWh]
fast_charge_energy: Energy taken from pantograph fast chargers [kWh]
charge_time: Time on charge [min]
time_above_90: Time spent above 90% state of charge [min]
peak_current: Peak discharge current [A]
rms_current: RMS pack current [A]
pack_voltage: Mean pack voltage [V]
cell_v_max: Highest cell voltage at end-of-day rest [V]
cell_v_min: Lowest cell voltage at end-of-day rest [V]
cell_temp_max: Highest cell temperature [degC]
cell_temp_min: Lowest cell temperature [degC]
coolant_in: Mean coolant inlet temperature [degC]
coolant_out: Mean coolant outlet temperature [degC]
outside_temp: Mean outside temperature from the depot weather station [degF]
measured_capacity: Usable capacity estimated by the BMS that day [Ah]
pack_resistance: DC internal resistance [milliohm]
isolation_resistance: High-voltage isolation resistance [kiloohm]
bms_warnings: Number of BMS warnings raised in the day
pack_fault_30d: 1 if a pack fault takes the bus out of service in the next 30 days
