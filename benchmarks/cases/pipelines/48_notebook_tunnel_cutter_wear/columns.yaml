drive_id: Identifier of the tunnel drive (one machine).
ring_no: Sequential number of the lining ring within the drive. The prediction is made when the ring is complete.
ring_length_m: Length excavated for the ring, m.
boring_min: Time spent boring the ring, minutes.
standstill_min: Time stopped during the ring, minutes.
thrust_kn: Mean gross thrust, kN.
friction_kn: Shield friction and back-up drag during the ring, kN.
torque_knm: Mean cutterhead torque, kN m.
torque_sd_knm: Standard deviation of cutterhead torque within the ring, kN m.
rpm: Mean cutterhead speed, revolutions per minute.
advance_mm_min: Mean advance speed while boring, mm per minute.
head_diameter_m: Excavated diameter, m.
n_cutters: Number of disc cutters on the head.
cutter_rating_kn: Rated load of one disc cutter, kN.
installed_power_kw: Installed cutterhead drive power, kW.
ucs_mpa: Uniaxial compressive strength of the rock from the pre-construction survey, MPa.
bts_kpa: Brazilian tensile strength of the rock from the pre-construction survey, kPa.
cai: Cerchar abrasivity index from the pre-construction survey, 0-6.
quartz_pct: Quartz content from the pre-construction survey, 0-100.
lithology: Rock type code (1 granite, 2 shale, 3 quartzite, 4 limestone, 5 basalt, 6 gneiss).
muck_t: Mass of spoil over the belt scale for the ring, tonnes.
rock_density: In-situ rock density from the survey, tonnes per cubic metre.
water_in_c: Cooling water inlet temperature, degrees C.
water_out_c: Cooling water outlet temperature, degrees C.
vibration_rms: Cutterhead vibration velocity for the ring, mm/s RMS.
last_change_ring: Number of the most recent ring, up to this one, before which cutters were replaced; 0 if never.
change_within_10: Target. 1 if an unplanned cutter change was needed within the next 10 rings, else 0.
