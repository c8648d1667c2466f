bus_id: Vehicle and pack pairing; a new id is issued when the pack is replaced
service_date: Day the row summarises, scored at its end
pack_fault_14d: 1 if a pack fault takes the bus out of service in the next 14 days
depot: Home depot on the day
pack_install_date: Date the pack was fitted
rated_energy: Nameplate pack energy (kWh)
nominal_voltage: Nominal pack voltage (V)
distance: Distance driven in the day (km)
drive_time: Time in motion (min)
energy_out: Gross energy drawn from the pack (kWh)
regen_energy: Energy recovered by braking (Wh)
hvac_energy: Energy used for cabin heating and cooling (kWh)
charge_energy: Energy taken from all chargers (kWh)
fast_charge_energy: Energy taken from pantograph chargers (kWh)
charge_time: Time on charge (min)
soc_max: Highest state of charge in the day (%)
soc_min: Lowest state of charge in the day (%)
soh: State of health reported by the BMS that day (%)
peak_current: Highest discharge current (A)
rms_current: RMS pack current while driving (A)
pack_resistance: DC internal resistance estimated that day (milliohm)
isolation_resistance: Lowest resistance from HV bus to chassis (kilohm)
cell_v_max: Highest cell voltage at end of charge (mV)
cell_v_min: Lowest cell voltage at end of charge (mV)
cell_t_max: Hottest cell temperature (°C)
cell_t_min: Coolest cell temperature at the same moment (°C)
coolant_in_temp: Mean coolant temperature entering the pack (°C)
coolant_out_temp: Mean coolant temperature leaving the pack (°C)
ambient_temp: Mean outside temperature from the weather feed (°F)
bms_warnings: Number of advisory BMS warnings logged in the day
