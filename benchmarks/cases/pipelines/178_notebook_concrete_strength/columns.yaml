batch_id: Batch ticket number
plant: Batching plant code
mix_code: Mix design code
batched_at: Time water was added to the mix
discharged_at: Time the truck finished discharging on site; the prediction is made then
cement: Portland cement, kg per m3
fly_ash: Fly ash, kg per m3
slag: Ground blast-furnace slag, kg per m3
water: Free water at batching, kg per m3
site_water: Water added to the truck on site, US gallons per load
load_volume: Volume of the load, m3
sand: Fine aggregate, kg per m3
gravel: Coarse aggregate, kg per m3
superplasticiser: High-range water reducer, kg per m3
max_agg_size: Nominal maximum aggregate size, mm
air_content: Air content measured at delivery, percent by volume
slump: Slump measured at delivery, mm
target_slump: Slump ordered by the customer, inches
fresh_density: Unit weight measured at delivery, kg per m3
concrete_temp: Concrete temperature at delivery, degrees C
air_temp: Air temperature at delivery, degrees C
humidity: Relative humidity at delivery, percent
drum_revs: Drum revolutions between batching and discharge
specified_strength: Characteristic strength on the order, MPa
strength_7d: Cylinder compressive strength seven days after casting, MPa
strength_28d: Cylinder compressive strength 28 days after casting, MPa
