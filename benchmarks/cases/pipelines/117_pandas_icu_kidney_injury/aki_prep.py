# AKI early warning - prediction is made 24 h after ICU admission
# cohort: adults still on the unit at 24 h with no AKI so far
import numpy as np
import pandas as pd

LANDMARK = pd.Timedelta(hours=24)

stays = pd.read_csv("extract/stays.csv", parse_dates=["hosp_in", "icu_in", "icu_out"], index_col="icu_id")
obs = pd.read_csv("extract/hourly_obs.csv", parse_dates=["charted"])
labs = pd.read_csv("extract/labs.csv", parse_dates=["released"])

obs = obs.join(stays["icu_in"], on="icu_id").sort_values("charted")
labs = labs.join(stays["icu_in"], on="icu_id").sort_values("released")

obs_d1 = obs[(obs.charted > obs.icu_in) & (obs.charted <= obs.icu_in + LANDMARK)].copy()
labs_d1 = labs[(labs.released > labs.icu_in) & (labs.released <= labs.icu_in + LANDMARK)].copy()

obs_d1["map"] = obs_d1.dbp + (obs_d1.sbp - obs_d1.dbp) / 3
obs_d1["si"] = obs_d1.hr / obs_d1.sbp
obs_d1["sf"] = obs_d1.spo2 / obs_d1.fio2
labs_d1["ag"] = labs_d1.na - (labs_d1.cl + labs_d1.hco3)
labs_d1["osm"] = 2 * labs_d1.na + labs_d1.glucose / 18 + labs_d1.urea / 2.8

o = obs_d1.groupby("icu_id")
lb = labs_d1.groupby("icu_id")

X = pd.DataFrame(index=stays.index)

# ---- background
X["bmi"] = stays.wt / stays.ht ** 2
X["bsa"] = np.sqrt(stays.ht * 100 * stays.wt / 3600)
X["pre_icu_hours"] = (stays.icu_in - stays.hosp_in).dt.total_seconds() / 3600
X["unit_days"] = (stays.icu_out - stays.icu_in).dt.total_seconds() / 86400
X["post_op"] = (stays.source == "THEATRE").astype(int)
X["n_chronic"] = stays[["hx_diabetes", "hx_ckd", "hx_heart_failure"]].sum(axis=1)
X["contrast_per_kg"] = stays.contrast_vol / stays.wt

# ---- circulation and breathing
X["map_min"] = o["map"].min()
X["hours_map_lt65"] = (obs_d1["map"] < 65).groupby(obs_d1.icu_id).sum()
X["shock_index_max"] = o["si"].max()
X["hr_sd"] = o["hr"].std()
X["norad_peak_mcg_kg_min"] = o["norad_rate"].max() / stays.wt
X["sf_ratio_min"] = o["sf"].min()
X["fever"] = (o["temp"].max() >= 38.3).astype(int)

# ---- fluids
urine = o["urine"].sum()
intake = o["fluid_in"].sum()
X["urine_ml_kg_h"] = urine / stays.wt / 24
X["fluid_balance_ml"] = intake - urine - o["drain"].sum()
X["intake_ml_kg"] = intake / stays.wt
X["fluid_overload_pct"] = (intake - urine - o["drain"].sum()) / stays.wt * 100

# ---- labs
X["creat_last"] = lb["creat"].last()
X["creat_change_d1"] = lb["creat"].last() - lb["creat"].first()
X["creat_vs_baseline"] = lb["creat"].last() / stays.baseline_creat
X["creat_peak"] = labs.groupby("icu_id")["creat"].max()
X["urea_creat_ratio"] = lb["urea"].last() / (lb["creat"].last() / 1000)
X["anion_gap_max"] = lb["ag"].max()
X["osmolality_max"] = lb["osm"].max()
X["lactate_clearance"] = (lb["lactate"].first() - lb["lactate"].last()) / lb["lactate"].first()

for analyte in ["lactate", "k"]:
    X[f"{analyte}_max"] = lb[analyte].max()
for analyte in ["platelets", "hco3"]:
    X[f"{analyte}_min"] = lb[analyte].min()

y = stays["aki_72h"]
X.join(y).to_csv("derived/aki_model_input.csv")
print(X.shape, "event rate %.3f" % y.mean())
