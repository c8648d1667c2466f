# Burst likelihood for distribution mains. One row per pipe per planning year,
# scored on 1 January for the year ahead.
import numpy as np
import pandas as pd

M_HEAD_PER_BAR = 10.197
FERROUS = {"CI", "DI", "ST"}

panel = pd.read_csv("data/pipe_years.csv")
assets = pd.read_csv("data/pipe_register.csv")

df = (
    panel.merge(assets, on="pipe_ref", how="left", validate="m:1")
    .sort_values(["pipe_ref", "plan_year"])
    .reset_index(drop=True)
)
by_pipe = df.groupby("pipe_ref")

bore_m = df.bore / 1000
area_m2 = np.pi * bore_m**2 / 4
length_km = df.seg_length / 1000

X = pd.DataFrame(index=df.index)

# asset
X["pipe_age"] = df.plan_year - df.laid_year
X["life_used"] = X["pipe_age"] / df.design_life
X["ferrous"] = df.material.isin(FERROUS).astype(int)
X["log_length"] = np.log(df.seg_length)
X["dimension_ratio"] = (df.bore + 2 * df.wall) / df.wall
X["wall_remaining"] = 1 - df.pit_depth / df.wall
X["pitting_rate"] = df.pit_depth / (df.survey_year - df.laid_year).clip(lower=1)
X["connections_per_km"] = df.n_services / length_km

# hydraulics
X = X.assign(
    velocity=df.mean_flow / 1000 / area_m2,
    head_range=df.head_max - df.head_min,
    rating_used=df.head_max / (df.pressure_class * M_HEAD_PER_BAR),
    surge_margin=df.pressure_class - (df.head_max + df.surge_head),
    hoop_stress_mpa=(df.head_max * 0.00981) * df.bore / (2 * df.wall),
    night_flow_share=df.night_flow / df.mean_flow.replace(0, np.nan),
)

# ground and weather
X["corrosive_soil"] = ((df.resistivity < 20) | (df.soil_ph < 5.5)).astype(int)
X["frost_clearance"] = df.cover_depth - df.frost_depth
X["log_hgv"] = np.log1p(df.hgv_count)
X["clay_dryness"] = df.clay_pct / 100 * df.smd_peak
X["ground_exposure"] = df.soil_class * df.cover_depth

# history
X["burst_last_year"] = by_pipe["burst"].shift(1)
X["burst_years_prev5"] = by_pipe["burst"].transform(lambda s: s.shift(1).rolling(5, min_periods=1).sum())
X["burst_freq_3y"] = by_pipe["burst"].transform(lambda s: s.rolling(3, min_periods=1).mean())
X["head_change"] = by_pipe["head_max"].diff()
X["complaints_per_100"] = 100 * df.complaints / df.n_services.replace(0, np.nan)
X["spend_per_km"] = df.repair_spend / length_km

out = pd.concat([df[["pipe_ref", "plan_year"]], X, df["burst"]], axis=1)
out.to_csv("data/burst_training.csv", index=False)
print(out.shape)
