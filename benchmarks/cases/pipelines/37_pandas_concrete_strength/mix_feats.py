# 28-day strength from batch tickets + site tests.
# We want the estimate on the day of the pour, as soon as the cylinders are cast.
import numpy as np
import pandas as pd

SG_CEM, SG_FA, SG_SLAG, SG_AGG = 3.15, 2.30, 2.90, 2.65

b = pd.read_csv("batch_tickets.csv", parse_dates=["batched_at", "placed_at"])
b = b.sort_values("batched_at").reset_index(drop=True)

binder = b.cement + b.fly_ash + b.slag
agg = b.sand + b.stone
free_water = b.batch_water + b.sand * b.sand_moisture / 100 + b.site_water / b.load_m3

# proportions
b["binder_kg_m3"] = binder
b["w_b"] = free_water / binder
b["w_c_effective"] = free_water / (b.cement + 0.4 * b.fly_ash + 0.6 * b.slag)
b["w_b_over_design"] = b["w_b"] - b.design_wb
for scm in ["fly_ash", "slag"]:
    b[f"{scm}_frac"] = b[scm] / binder
b["sand_ratio"] = b.sand / agg
b["agg_binder"] = agg / binder
b["paste_l_m3"] = b.cement / SG_CEM + b.fly_ash / SG_FA + b.slag / SG_SLAG + free_water
b["agg_l_m3"] = agg / SG_AGG
b["sp_ml_per_100kg"] = 100 * b.superplasticiser / binder
b["total_liquid"] = b.batch_water + b.superplasticiser
b["binder_activity"] = b.cement * b.cement_type / 100

# fresh properties and delivery
b = b.assign(
    haul_min=lambda d: (d.placed_at - d.batched_at).dt.total_seconds() / 60,
    slump_dev_mm=lambda d: d.slump - d.design_slump,
    air_dev=lambda d: d.air_pct - d.design_air_pct,
    density_ratio=lambda d: d.fresh_density / (binder + agg + free_water),
    temp_gain=lambda d: d.concrete_temp - d.plant_temp,
    hot_pour=lambda d: (d.air_temp > 30).astype(int),
    retempered=lambda d: (d.site_water > 0).astype(int),
    drum_fill=lambda d: d.load_m3 / d.drum_m3,
)
b["cement_efficiency"] = b.fc28 / binder
b["early_gain"] = b.fc7 / b.design_strength

# plant consistency over the preceding loads
by_plant = b.groupby("plant")
b["moisture_jump"] = b.sand_moisture - by_plant.sand_moisture.shift(1)
b["moisture_sd_20"] = by_plant.sand_moisture.transform(lambda s: s.rolling(20, min_periods=5).std())
b["slump_vs_recent"] = b.slump - b.groupby(["plant", "mix_code"]).slump.transform(
    lambda s: s.shift(1).rolling(10, min_periods=3).mean()
)

FEATS = [
    "binder_kg_m3", "w_b", "w_c_effective", "w_b_over_design", "fly_ash_frac", "slag_frac",
    "sand_ratio", "agg_binder", "paste_l_m3", "agg_l_m3", "sp_ml_per_100kg", "total_liquid",
    "binder_activity", "haul_min", "slump_dev_mm", "air_dev", "density_ratio", "temp_gain",
    "hot_pour", "retempered", "drum_fill", "cement_efficiency", "early_gain",
    "moisture_jump", "moisture_sd_20", "slump_vs_recent",
]

train = b.loc[b.fc28.notna(), ["ticket_no"] + FEATS + ["fc28"]].replace([np.inf, -np.inf], np.nan)
train.to_csv("strength_train.csv", index=False)
print(train.shape)
