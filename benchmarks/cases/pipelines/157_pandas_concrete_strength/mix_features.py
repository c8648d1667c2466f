# 28-day strength model for the ready-mix plants.
# Runs when the truck's fresh tests are keyed in on the day of the pour.
import numpy as np
import pandas as pd

K_FLY_ASH = 0.4
K_SLAG = 0.6
PSI_TO_MPA = 0.00689476

tickets = pd.read_csv("exports/batch_tickets.csv", parse_dates=["batched_at", "discharged_at"])
lab = pd.read_csv("exports/lab_results.csv")

df = tickets.merge(lab, on="ticket_no").sort_values("batched_at").reset_index(drop=True)

binder = df.cement + df.fly_ash + df.slag
aggregate = df.sand + df.coarse_agg
free_water = df.batch_water + df.sand * df.sand_moisture / 100 + df.site_water / df.load_volume
mass = binder + aggregate + free_water

X = pd.DataFrame(index=df.index)

# proportions
X["binder_content"] = binder
X["w_b"] = free_water / binder
X["w_c_effective"] = free_water / (df.cement + K_FLY_ASH * df.fly_ash + K_SLAG * df.slag)
X["scm_share"] = (df.fly_ash + df.slag) / binder
X["sand_ratio"] = df.sand / aggregate
X["agg_binder"] = aggregate / binder
X["paste_litres"] = df.cement / 3.15 + df.fly_ash / 2.3 + df.slag / 2.9 + free_water
X["sp_pct_binder"] = 100 * df.superplasticiser / binder
X["retempered"] = np.where(df.site_water > 0, 1, 0)

# fresh tests
X = X.assign(
    slump_error=df.slump - df.slump_spec * 25.4,
    excess_air=(df.air_content - df.air_spec).clip(lower=0),
    relative_yield=mass / df.fresh_density,
    workability=df.slump + df.air_content + df.drum_revs,
    haul_min=(df.discharged_at - df.batched_at).dt.total_seconds() / 60,
    temp_over_ambient=df.concrete_temp - df.ambient_temp,
    hot_load=(df.concrete_temp > 32).astype(int),
    hydration_rate=np.exp(-4000 * (1 / (df.concrete_temp + 273.15) - 1 / 293.15)),
)

# specification and plant control
X["spec_mpa"] = df.specified_strength * PSI_TO_MPA
X["abrams_estimate"] = 96.5 / 7 ** (1.5 * X["w_b"])
X["design_margin"] = X["abrams_estimate"] - X["spec_mpa"]
X["binder_efficiency"] = df.eval("fc28 / (cement + fly_ash + slag)")

by_mix = df.groupby(["plant", "mix_code"])
X["slump_vs_recent"] = df.slump - by_mix["slump"].transform(lambda s: s.shift(1).rolling(10, min_periods=3).mean())
X["density_trend"] = by_mix["fresh_density"].transform(lambda s: s.rolling(9, center=True, min_periods=3).mean())
X["loads_so_far_today"] = df.groupby(["plant", df.batched_at.dt.date]).cumcount()

y = df["fc28"]

X.join(y).to_csv("exports/strength_training.csv", index=False)
print(f"{len(X)} loads, {X.shape[1]} features")
