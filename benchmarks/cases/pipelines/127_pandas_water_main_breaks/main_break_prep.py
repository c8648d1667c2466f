# Water main renewal planning: which segments will break in the plan year?
# Segments are ranked on 1 January of plan_year.
import numpy as np
import pandas as pd

PSI_TO_KPA = 6.89476
FT_TO_M = 0.3048
FERROUS = ["CI", "DI", "STEEL"]

pipes = pd.read_csv("data/segments.csv")
years = pd.read_csv("data/segment_years.csv")

df = years.merge(pipes, on="segment_id", validate="many_to_one")
df = df.sort_values(["segment_id", "plan_year"]).reset_index(drop=True)

length_km = df.length_ft * FT_TO_M / 1000
bore_m = df.bore_mm / 1000
area_m2 = np.pi * bore_m**2 / 4

# ---- asset
df["pipe_age"] = df.plan_year - df.install_year
df["life_consumed"] = df.pipe_age / df.design_life
df["log_length_km"] = np.log(length_km)
df["is_ferrous"] = df.material.isin(FERROUS).astype(int)
df["unlined_ferrous"] = df.is_ferrous * (1 - df.factory_lined)
df["bore_to_wall"] = df.bore_mm / df.wall_mm
df["services_per_km"] = df.service_count / length_km

# ---- hydraulics
df = df.assign(
    velocity_ms=lambda d: d.peak_flow / 1000 / area_m2,
    pressure_swing=lambda d: d.p_max - d.p_min,
    rating_used=lambda d: d.p_max * PSI_TO_KPA / d.pressure_class,
    surge_headroom=lambda d: d.pressure_class - (d.p_max + d.surge_allowance),
    hoop_stress_mpa=lambda d: d.p_max * PSI_TO_KPA / 1000 * d.bore_mm / (2 * d.wall_mm),
    peaking_factor=lambda d: d.peak_flow / d.mean_flow.replace(0, np.nan),
)

# ---- ground
df["frost_clearance"] = df.cover_depth - df.frost_depth
df["log_resistivity"] = np.log10(df.soil_resistivity)
df["acid_soil"] = (df.soil_ph < 5.5).astype(int)
df["ground_aggressivity"] = df.soil_ph + df.soil_resistivity + df.soil_moisture
df["trucks_per_day"] = df.aadt * df.truck_pct / 100
df["below_water_table"] = (df.water_table_depth < df.cover_depth).astype(int)

# ---- history
leaks = df.groupby("segment_id")["leak_reports"]
df["leaks_last_year"] = leaks.shift(1)
df["leaks_3y"] = leaks.transform(lambda s: s.shift(1).rolling(3, min_periods=1).sum())
df["breaks_per_km"] = df.breaks_to_date / length_km
df["years_since_break"] = df.plan_year - df.last_break_year
df["break_years_5y"] = df.groupby("segment_id")["broke"].transform(
    lambda s: s.rolling(5, min_periods=1).sum()
)

FEATURES = [
    "pipe_age", "life_consumed", "log_length_km", "is_ferrous", "unlined_ferrous",
    "bore_to_wall", "services_per_km",
    "velocity_ms", "pressure_swing", "rating_used", "surge_headroom", "hoop_stress_mpa",
    "peaking_factor",
    "frost_clearance", "log_resistivity", "acid_soil", "ground_aggressivity",
    "trucks_per_day", "below_water_table",
    "leaks_last_year", "leaks_3y", "breaks_per_km", "years_since_break", "break_years_5y",
]

df[["segment_id", "plan_year"] + FEATURES + ["broke"]].to_csv("data/model_input.csv", index=False)
print(f"{len(df):,} segment-years, {len(FEATURES)} features")
