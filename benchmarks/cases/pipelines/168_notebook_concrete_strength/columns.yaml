mix_code: Mix design code
batched_at: Time the load was batched
discharged_at: Time discharge began on site
load_volume: Size of the load, m3
cement: Portland cement batched, kg/m3
fly_ash: Fly ash batched, kg/m3
slag: Ground slag batched, kg/m3
sand: Fine aggregate batched, kg/m3
stone: Coarse aggregate batched, kg/m3
batch_water: Water added at the plant, kg/m3
sand_moisture: Free moisture in the sand, percent by mass
plasticiser: Superplasticiser dose, mL/m3
site_water: Water added to the whole load on site before testing, US gallons
design_cement: Cement in the mix design, kg/m3
design_slump: Slump on the order, inches
design_air: Air content in the mix design, percent
design_density: Theoretical fresh density, kg/m3
specified_strength: Compressive strength on the order, psi
drum_revs: Number of drum revolutions between plant and discharge
slump: Slump measured at discharge, mm
air_content: Air content measured at discharge, percent
fresh_density: Fresh density measured at discharge, kg/m3
concrete_temp: Concrete temperature at discharge, degrees C
air_temp: Air temperature on site at discharge, degrees F
mill_cert_strength: Mortar strength on the mill certificate delivered with the cement, MPa
strength_7d: Compressive strength of cylinders from this load at 7 days, MPa
strength_28d: Compressive strength of cylinders from this load at 28 days, MPa
