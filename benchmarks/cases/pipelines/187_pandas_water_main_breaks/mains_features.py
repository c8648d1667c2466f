# Distribution mains: likelihood of a break in the coming year.
# Run on 1 January of plan_year, one row per pipe segment per year.
import numpy as np
import pandas as pd

M_PER_FT = 0.3048
MM_PER_IN = 25.4
KPA_PER_PSI = 6.89476

pipes = pd.read_csv("data/segment_years.csv")
breaks = pd.read_csv("data/break_log.csv", parse_dates=["break_date"])
weather = pd.read_csv("data/annual_weather.csv")

pipes = pipes.sort_values(["segment_id", "plan_year"]).reset_index(drop=True)

# break history
ev = pipes[["segment_id", "plan_year"]].merge(breaks, on="segment_id")
ev["lag"] = ev.plan_year - ev.break_date.dt.year
keys = ["segment_id", "plan_year"]
hist = pd.concat(
    [
        ev.query("1 <= lag <= 5").groupby(keys).size().rename("n5"),
        ev.query("lag >= 1").groupby(keys).lag.min().rename("gap"),
        ev.query("0 <= lag <= 2").groupby(keys).repair_cost.sum().rename("cost"),
    ],
    axis=1,
).reset_index()

last_year = weather.assign(plan_year=weather.weather_year + 1)
d = pipes.merge(hist, on=keys, how="left").merge(last_year, on="plan_year", how="left")

bore_mm = d.diameter * MM_PER_IN
length_km = d.length * M_PER_FT / 1000
area_m2 = np.pi * (bore_mm / 2000) ** 2

X = pd.DataFrame(index=d.index)

# asset
X["pipe_age"] = d.plan_year - d.install_year
X["life_used"] = X.pipe_age / d.design_life
X["log_length_km"] = np.log(length_km)
X["is_unlined_iron"] = (d.material.isin(["CI", "DI"]) & (d.lined == 0)).astype(int)
X["slenderness"] = bore_mm / d.wall_thickness
X["services_per_km"] = d.service_count / length_km
X["wall_left_frac"] = 1 - d.pit_depth / d.wall_thickness
X["asset_vintage"] = d.install_year * d.diameter

# hydraulics
X["pressure_swing_psi"] = d.max_pressure - d.min_pressure
X["rating_used"] = d.max_pressure * KPA_PER_PSI / d.pressure_rating
X["hoop_stress_mpa"] = (d.max_pressure * KPA_PER_PSI / 1000) * d.diameter / (2 * d.wall_thickness)
X["stress_utilisation"] = X.hoop_stress_mpa / d.tensile_strength
X["velocity_ms"] = d.peak_flow / 1000 / area_m2
X["pressure_vs_zone"] = d.max_pressure - d.groupby(["zone", "plan_year"]).max_pressure.transform("median")

# ground and weather
X["log_resistivity"] = np.log10(d.soil_resistivity)
X["acid_soil"] = (d.soil_ph < 5.5).astype(int)
X["frost_margin_m"] = d.cover_depth * M_PER_FT - d.frost_depth / 100
X["moisture_deficit_mm"] = (d.evapotranspiration - d.rainfall).clip(lower=0)
X["trucks_per_day"] = d.aadt * d.truck_pct / 100

# history
X["breaks_5y"] = d.n5.fillna(0)
X["breaks_per_km_year"] = X.breaks_5y / length_km / 5
X["years_since_break"] = d.gap
X["recent_repair_spend"] = d.cost.fillna(0)
X["zone_break_rate"] = d.groupby(["zone", "plan_year"]).n5.transform("sum") / (
    5 * length_km.groupby([d.zone, d.plan_year]).transform("sum")
)
X["material_code"] = d.material.map(d.groupby("material").broke_in_year.mean())

y = d["broke_in_year"]
pd.concat([d[keys], X, y], axis=1).to_csv("data/mains_train.csv", index=False)
