ChillerId: Asset number of the chiller
ReadingDate: Day that the averaged readings cover
ChwSupplyTemp: Chilled water leaving the evaporator, degrees F
ChwReturnTemp: Chilled water entering the evaporator, degrees F
ChwFlow: Chilled water flow, US gallons per minute
CwEnteringTemp: Condenser water arriving from the cooling tower, degrees F
CwLeavingTemp: Condenser water leaving the condenser, degrees F
WetBulb: Outdoor wet-bulb temperature from the site weather station, degrees C
EvapSatTemp: Refrigerant saturation temperature in the evaporator, degrees F
CondSatTemp: Refrigerant saturation temperature in the condenser, degrees F
DischargeTemp: Compressor discharge gas temperature, degrees F
EvapPressure: Evaporator pressure, psig
CondPressure: Condenser pressure, psig
OilPressure: Oil supply pressure, psig
CompressorPower: Mean electrical input while running, kW
MotorCurrent: Mean motor current while running, A
WindingTemp: Highest motor winding temperature of the day, degrees F
Vibration: Compressor bearing vibration velocity, in/s RMS
Starts: Number of compressor starts in the day
RunMinutes: Compressor running time in the day, minutes
RatedCapacity: Nameplate cooling capacity, tons of refrigeration
RatedLoadAmps: Nameplate rated load current, A
CommissionedOn: Date the chiller entered service
WorkType: Work order type (TUBE_CLEAN, PREVENTIVE, CORRECTIVE)
CompletedOn: Date the work order was completed
TripNext14d: 1 if the chiller had a safety trip in the 14 days after ReadingDate
