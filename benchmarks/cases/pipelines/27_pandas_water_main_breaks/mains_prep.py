# Annual break-risk run for distribution mains.
# Each row is a pipe segment as known on 1 January of plan_year.
import numpy as np
import pandas as pd

G = 9.81
RHO = 1000.0

segments = pd.read_csv("data/segment_years.csv")
soil = pd.read_csv("data/soil_survey.csv")

m = segments.merge(soil, on="soil_unit", how="left", validate="many_to_one")
m = m[(m.seg_length > 0) & (m.bore > 0) & (m.wall > 0)]
m = m.sort_values(["segment_id", "plan_year"]).reset_index(drop=True)

bore_m = m.bore / 1000
area = np.pi * bore_m ** 2 / 4
km = m.seg_length / 1000
seg = m.groupby("segment_id")

X = m[["segment_id", "plan_year"]].copy()

# asset
X["pipe_age"] = m.plan_year - m.laid_year
X["log_length"] = np.log(m.seg_length)
X["dimension_ratio"] = (m.bore + 2 * m.wall) / m.wall
X["is_ferrous"] = m.material.isin([1, 2, 3]).astype(int)
X["material_ageing"] = m.material * X["pipe_age"]
X["connections_per_km"] = m.connections / km
X["wall_remaining"] = (m.wall - m.pit_depth).clip(lower=0) / m.wall

# hydraulics
X["velocity"] = (m.mean_flow / 1000) / area
X["reynolds"] = X["velocity"] * bore_m / 1.14e-6
X["pressure_swing"] = m.p_max - m.p_min
X["hoop_stress_mpa"] = (m.p_max * 0.1) * m.bore / (2 * m.wall)
X["rating_used"] = m.p_max / m.p_rated
X["total_head"] = m.elevation + m.p_max * 1e5 / (RHO * G)

# ground
X = X.assign(
    overburden_kpa=m.soil_density * G * m.cover_depth / 1000,
    frost_margin=m.cover_depth - m.frost_depth,
    log_resistivity=np.log10(m.resistivity),
    acidic_soil=(m.soil_ph < 5.5).astype(int),
    heavy_vehicles_daily=m.aadt * m.hgv_pct / 100,
)

# history
X["breaks_last_year"] = seg["breaks"].shift(1)
X["breaks_prior_5y"] = seg["breaks"].transform(lambda s: s.shift(1).rolling(5, min_periods=1).sum())
X["break_rate_3y"] = seg["breaks"].transform(lambda s: s.rolling(3, min_periods=1).mean()) / km
X["night_flow_change"] = seg["night_flow"].diff()
X["night_flow_vs_peak"] = m.night_flow / seg["night_flow"].transform("max")

X["breaks"] = m["breaks"]
X.to_csv("out/mains_features.csv", index=False)
