# AKI early warning: predict at ICU hour 24 whether stage 2+ AKI develops in hours 24-96.
from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path("extract")
HORIZON_H = 24

stays = pd.read_csv(DATA / "stays.csv", index_col="icu_id")
chart = pd.read_csv(DATA / "hourly_chart.csv")
labs = pd.read_csv(DATA / "labs.csv").sort_values(["icu_id", "result_hour"])

day1 = chart[chart.chart_hour.between(1, HORIZON_H)].copy()
day1["mean_ap"] = (day1.sys_bp + 2 * day1.dia_bp) / 3
day1["below_65"] = day1.mean_ap < 65
day1["si"] = day1.pulse / day1.sys_bp

obs = day1.groupby("icu_id").agg(
    map_lo=("mean_ap", "min"),
    hypo=("below_65", "sum"),
    si_hi=("si", "max"),
    pulse_sd=("pulse", "std"),
    temp_hi=("core_temp", "max"),
    urine=("urine_out", "sum"),
    drains=("other_out", "sum"),
    fluid=("fluid_in", "sum"),
    norepi_hi=("norepi_rate", "max"),
    vent=("ventilated", "max"),
)
late_urine = day1[day1.chart_hour > HORIZON_H - 6].groupby("icu_id").urine_out.sum()

labs_day1 = labs.query("0 <= result_hour <= @HORIZON_H")
by_stay = labs.groupby("icu_id")
early = labs_day1.groupby("icu_id")
first, last = early.first(), early.last()

feat = pd.DataFrame(index=stays.index)

# haemodynamics
feat["map_min"] = obs.map_lo
feat["hypotensive_hours"] = obs.hypo
feat["shock_index_max"] = obs.si_hi
feat["pulse_sd"] = obs.pulse_sd
feat["norepi_peak_per_kg"] = obs.norepi_hi / stays.weight
feat["febrile"] = (obs.temp_hi >= 38.3).astype(float)
feat["ventilated_day1"] = obs.vent

# fluids
feat["urine_ml_kg_h"] = obs.urine / stays.weight / HORIZON_H
feat["oliguria_last_6h"] = (late_urine.reindex(stays.index) / stays.weight / 6 < 0.5).astype(float)
feat["fluid_balance"] = obs.fluid - obs.urine - obs.drains
feat["fluid_overload_pct"] = 100 * (obs.fluid - obs.urine - obs.drains) / 1000 / stays.weight

# chemistry
feat["creat_last"] = last.creat
feat["creat_change"] = last.creat - first.creat
feat["creat_vs_baseline"] = last.creat / stays.baseline_creat
feat["urea_creat_ratio"] = last.urea / (last.creat / 1000)
feat["potassium_max"] = by_stay.potassium.max()
feat["bicarb_min"] = early.hco3.min()
feat["lactate_clearance"] = (first.lactate - last.lactate) / first.lactate
feat["acidosis_load"] = early.lactate.max() - early.ph.min()
feat["log_platelets"] = np.log(early.platelets.min())

# background
feat["bmi"] = stays.weight / stays.height**2
feat["comorbidity_count"] = stays[["hx_diabetes", "hx_heart_failure", "hx_ckd"]].sum(axis=1)
feat["contrast_per_kg"] = stays.contrast_volume / stays.weight
feat["ward_days_before_icu"] = stays.pre_icu_hours / 24
feat["nephrotoxin_rate"] = stays.nephrotoxin_doses / stays.icu_los

feat.join(stays.aki_stage2).to_csv(DATA / "aki_day1_matrix.csv")
