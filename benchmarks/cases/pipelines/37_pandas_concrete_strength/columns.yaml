ticket_no: Delivery ticket number, one per truck load.
plant: Batching plant code.
mix_code: Mix design code.
batched_at: Time water first met the cement at the plant.
placed_at: Time the load was discharged and sampled on site.
load_m3: Volume of the load, m3.
drum_m3: Rated mixing capacity of the truck drum, m3.
cement: Portland cement content, kg/m3.
cement_type: Cement product code (1 general purpose, 2 moderate sulfate resistance, 3 high early strength, 4 low heat, 5 high sulfate resistance).
fly_ash: Fly ash content, kg/m3.
slag: Ground blast-furnace slag content, kg/m3.
sand: Fine aggregate, saturated surface-dry, kg/m3.
stone: Coarse aggregate, saturated surface-dry, kg/m3.
sand_moisture: Free surface moisture of the sand at batching, percent by mass.
batch_water: Water metered at the plant, litres per m3 (1 litre = 1 kg).
site_water: Water added to the whole load on site before sampling, litres.
superplasticiser: Superplasticiser dose, millilitres per m3.
design_wb: Water to binder ratio of the mix design, by mass.
design_slump: Slump specified in the mix design, mm.
design_air_pct: Air content specified in the mix design, percent.
design_strength: Strength class specified by the customer's order, MPa.
slump: Slump measured at discharge, mm.
air_pct: Air content measured at discharge, percent.
fresh_density: Fresh density measured at discharge, kg/m3.
plant_temp: Concrete temperature on leaving the plant, degrees Celsius.
concrete_temp: Concrete temperature at discharge, degrees Celsius.
air_temp: Site air temperature at discharge, degrees Celsius.
fc7: Compressive strength of the load's cylinders broken 7 days after casting, MPa.
fc28: Compressive strength of the load's cylinders broken 28 days after casting, MPa.
