ticket_no: Delivery ticket number, one per truck load
plant: Batching plant code
mix_code: Mix design code
batched_at: Time the load was batched
discharged_at: Time discharge began on site, when the fresh sample is taken
load_volume: Size of the load, m3
cement: Portland cement, kg/m3
fly_ash: Fly ash, kg/m3
slag: Ground blast-furnace slag, kg/m3
sand: Fine aggregate, saturated surface-dry, kg/m3
coarse_agg: Coarse aggregate, saturated surface-dry, kg/m3
batch_water: Water metered in at the plant, kg/m3
sand_moisture: Free surface moisture of the sand, percent by mass
site_water: Water added to the whole load on site before sampling, kg
superplasticiser: Superplasticiser dose, g/m3
slump: Measured slump, mm
slump_spec: Slump ordered by the customer, inches
air_content: Measured air content, percent
air_spec: Air content ordered by the customer, percent
fresh_density: Measured density of the fresh concrete, kg/m3
drum_revs: Drum revolutions between batching and discharge
concrete_temp: Temperature of the fresh concrete at discharge, degrees C
ambient_temp: Air temperature on site at discharge, degrees F
specified_strength: Strength ordered by the customer, psi
fc28: Mean cylinder compressive strength at 28 days, MPa
