# AKI early warning - hourly rows, prediction made at the end of each hour
import numpy as np
import pandas as pd

hourly = pd.read_csv("icu_hourly.csv", parse_dates=["hour_end"])
stays = pd.read_csv("icu_stays.csv", parse_dates=["icu_in"])

df = hourly.merge(stays, on="stay_id", how="left")
df = df.sort_values(["stay_id", "hour_end"]).reset_index(drop=True)
g = df.groupby("stay_id")


def roll(col, hours, how):
    r = df.groupby("stay_id")[col].rolling(hours, min_periods=1).agg(how)
    return r.reset_index(level=0, drop=True)


df["hours_in_icu"] = (df.hour_end - df.icu_in).dt.total_seconds() / 3600
df["bmi"] = df.weight / (df.height / 100) ** 2

# --- renal
creat = g["creat"].ffill()
df["creat_mgdl"] = creat / 88.4
df["creat_vs_baseline"] = creat / df.creat_baseline
df["creat_change_24h"] = creat - creat.groupby(df.stay_id).shift(24)
df["urea_level"] = g["urea"].transform(lambda s: s.interpolate())
df["urine_ml_kg_h"] = roll("urine_out", 6, "mean") / df.weight
df["net_fluid_24h"] = roll("fluid_in", 24, "sum") - roll("urine_out", 24, "sum") - roll("drain_out", 24, "sum")
df["cum_intake_l"] = g["fluid_in"].cumsum() / 1000

# --- haemodynamics
df["map_calc"] = (df.sbp + 2 * df.dbp) / 3
df["shock_index"] = df.hr / df.sbp
df["perfusion_pressure"] = df.map_calc - df.cvp
df["strain_index"] = df.hr + df.sbp - df.temp
df["on_pressor"] = (df.norepi_rate > 0).astype(int)
df["norepi_mcg_kg_min"] = df.norepi_rate * 1000 / 60 / df.weight

for name, col, how in [
    ("map_min_6h", "map_calc", "min"),
    ("hr_mean_6h", "hr", "mean"),
    ("hr_sd_6h", "hr", "std"),
    ("temp_max_6h", "temp", "max"),
]:
    df[name] = roll(col, 6, how)

# --- chemistry
chem = g[["na", "cl", "hco3", "k", "lactate"]].ffill()
df["anion_gap"] = chem.na - chem.cl - chem.hco3
df["high_k"] = np.where(chem.k.isna(), np.nan, chem.k > 5.5)
df["log_lactate"] = np.log1p(chem.lactate)
df["lactate_peak"] = g["lactate"].transform("max")

# --- exposures / history
df["nephrotoxin_doses_48h"] = roll("nephrotoxin_doses", 48, "sum")
df["had_contrast"] = g["contrast_given"].cummax()
df["comorbidity_count"] = df[["hx_diabetes", "hx_chf", "hx_htn"]].sum(axis=1)
df["post_cardiac_surgery"] = (df.admit_service == "CTS").astype(int)

w = np.where(df.aki_next_48h == 1, 1.5, 1.0)
df["acuity"] = df.sofa_admit * w

FEATURES = [
    "hours_in_icu", "bmi", "creat_mgdl", "creat_vs_baseline", "creat_change_24h", "urea_level",
    "urine_ml_kg_h", "net_fluid_24h", "cum_intake_l", "map_calc", "shock_index",
    "perfusion_pressure", "strain_index", "on_pressor", "norepi_mcg_kg_min", "map_min_6h",
    "hr_mean_6h", "hr_sd_6h", "temp_max_6h", "anion_gap", "high_k", "log_lactate", "lactate_peak",
    "nephrotoxin_doses_48h", "had_contrast", "comorbidity_count", "post_cardiac_surgery", "acuity",
]

df[["stay_id", "hour_end"] + FEATURES + ["aki_next_48h"]].to_csv("aki_matrix.csv", index=False)
print(len(df), "rows,", len(FEATURES), "features")
