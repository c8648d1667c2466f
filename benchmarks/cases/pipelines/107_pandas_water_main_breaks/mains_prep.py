# Water main renewal planning: will a segment break during plan_year?
# The ranking is run on 1 January of plan_year. Input is one row per segment per year, no gaps.
from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path("data")
M_HEAD_PER_BAR = 10.197

panel = pd.read_csv(DATA / "segment_years.csv")
pipes = pd.read_csv(DATA / "pipe_register.csv")

df = (
    panel.merge(pipes, on="seg_id", how="left", validate="m:1")
    .sort_values(["seg_id", "plan_year"])
    .reset_index(drop=True)
)

bore_m = df.bore / 1000
area_m2 = np.pi * bore_m**2 / 4
by_seg = df.groupby("seg_id")

# --- asset and hydraulics
df = df.assign(
    pipe_age=lambda d: d.plan_year - d.laid_year,
    is_ferrous=lambda d: d.material.isin(["CI", "DI", "ST"]).astype("int8"),
    log_length=lambda d: np.log(d.seg_len),
    bore_to_wall=lambda d: d.bore / d.wall,
    connections_per_km=lambda d: d.n_services / (d.seg_len / 1000),
    gradient=lambda d: (d.invert_up - d.invert_down).abs() / d.seg_len,
    velocity=lambda d: d.flow / 1000 / area_m2,
    pressure_swing=lambda d: d.p_max - d.p_min,
    hydraulic_grade=lambda d: d.invert_up + d.p_mean * M_HEAD_PER_BAR,
    hoop_stress_mpa=lambda d: d.p_max * 0.1 * d.bore / (2 * d.wall),
    rating_used=lambda d: d.p_max / d.p_rating,
)

# --- ground and weather
df["log_resistivity"] = np.log10(df.soil_res)
df["acid_soil"] = (df.soil_ph < 5.5).astype("int8")
df["ground_risk"] = df.soil_class * df.cover
df["frost_margin"] = df.cover - df.frost_depth / 100
df["heavy_vehicles"] = df.aadt * df.hgv_pct / 100

# --- break history
df["breaks_last_year"] = by_seg.n_breaks.shift(1)
df["breaks_5y"] = by_seg.n_breaks.transform(lambda s: s.shift(1).rolling(5, min_periods=1).sum())
df["breaks_per_km_5y"] = df.breaks_5y / (df.seg_len / 1000)
df["break_trend"] = by_seg.n_breaks.transform(lambda s: s.ewm(span=3).mean())
df["complaints_last_year"] = by_seg.complaints.shift(1)
df["repair_spend_per_m"] = df.repair_cost / df.seg_len

FEATURES = [
    "pipe_age", "is_ferrous", "log_length", "bore_to_wall", "connections_per_km",
    "gradient", "velocity", "pressure_swing", "hydraulic_grade", "hoop_stress_mpa",
    "rating_used", "log_resistivity", "acid_soil", "ground_risk", "frost_margin",
    "heavy_vehicles", "breaks_last_year", "breaks_5y", "breaks_per_km_5y",
    "break_trend", "complaints_last_year", "repair_spend_per_m",
]

df[["seg_id", "plan_year", *FEATURES, "broke"]].to_csv(DATA / "mains_train.csv", index=False)
print(f"{len(df):,} segment-years, break rate {df.broke.mean():.2%}")
