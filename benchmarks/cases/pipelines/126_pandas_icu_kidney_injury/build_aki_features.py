"""Features for the ICU acute kidney injury alert.

The alert fires once, 24 hours after ICU admission, and predicts KDIGO stage 2-3
injury over the next 48 hours.
"""
import argparse
from pathlib import Path

import numpy as np
import pandas as pd

LANDMARK = pd.Timedelta(hours=24)
UMOL_PER_MGDL = 88.42
TARGET = "aki_next_48h"


def first_day(events, stays, time_col):
    ev = events.join(stays["icu_in"], on="stay_id", how="inner")
    keep = (ev[time_col] >= ev["icu_in"]) & (ev[time_col] < ev["icu_in"] + LANDMARK)
    return ev.loc[keep].sort_values(time_col)


def add_admission(X, stays):
    X["bmi"] = stays["weight"] / (stays["height"] / 100) ** 2
    X["hours_before_icu"] = (stays["icu_in"] - stays["hospital_in"]).dt.total_seconds() / 3600
    X["post_op"] = stays["admit_source"].eq("theatre").astype(int)
    X["comorbidity_count"] = stays[["diabetes", "heart_failure", "cirrhosis"]].sum(axis=1)
    X["baseline_creat_mgdl"] = stays["baseline_creatinine"] / UMOL_PER_MGDL
    icu_days = (stays["icu_out"] - stays["icu_in"]).dt.total_seconds() / 86400
    X["nephrotoxin_intensity"] = stays["nephrotoxic_doses"] / icu_days


def add_vitals(X, stays, vitals):
    v = first_day(vitals, stays, "charted_at")
    v = v.assign(mean_bp=(v["sbp"] + 2 * v["dbp"]) / 3, si=v["heart_rate"] / v["sbp"])
    by_stay = v.groupby("stay_id")

    X["map_min"] = by_stay["mean_bp"].min()
    X["hypotensive_fraction"] = v["mean_bp"].dropna().lt(65).groupby(v["stay_id"]).mean()
    X["shock_index_max"] = by_stay["si"].max()
    X["heart_rate_sd"] = by_stay["heart_rate"].std()
    X["febrile"] = (by_stay["temperature"].max() >= 100.4).astype(int)
    X["spo2_min"] = by_stay["spo2"].min()


def add_labs(X, stays, labs):
    day1 = first_day(labs, stays, "reported_at").groupby("stay_id")
    first, last = day1.first(), day1.last()

    X["creat_last"] = last["creatinine"]
    X["creat_delta"] = last["creatinine"] - first["creatinine"]
    X["creat_over_baseline"] = last["creatinine"] / stays["baseline_creatinine"]
    X["bun_to_creat"] = last["bun"] / last["creatinine"]
    X["potassium_max"] = day1["potassium"].max()
    X["bicarb_min"] = day1["bicarbonate"].min()
    X["lactate_clearance"] = (first["lactate"] - last["lactate"]) / first["lactate"]
    X["lactate_peak"] = labs.groupby("stay_id")["lactate"].max()
    X["log_platelets"] = np.log1p(day1["platelets"].min())


def add_fluids(X, stays, fluids):
    totals = first_day(fluids, stays, "recorded_at").groupby("stay_id")[
        ["intake_ml", "urine_ml", "drain_ml"]
    ].sum()
    net_ml = totals["intake_ml"] - totals["urine_ml"] - totals["drain_ml"]

    X["urine_ml_kg_h"] = totals["urine_ml"] / stays["weight"] / 24
    X["oliguria"] = (X["urine_ml_kg_h"] < 0.5).astype(float).where(X["urine_ml_kg_h"].notna())
    X["fluid_balance_l"] = net_ml / 1000
    X["intake_per_kg"] = totals["intake_ml"] / stays["weight"]


def build(stays, vitals, labs, fluids):
    stays = stays.set_index("stay_id")
    X = pd.DataFrame(index=stays.index)
    add_admission(X, stays)
    add_vitals(X, stays, vitals)
    add_labs(X, stays, labs)
    add_fluids(X, stays, fluids)
    return X, stays[TARGET]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("extract", type=Path)
    folder = parser.parse_args().extract

    X, y = build(
        pd.read_parquet(folder / "stays.parquet"),
        pd.read_parquet(folder / "vitals.parquet"),
        pd.read_parquet(folder / "labs.parquet"),
        pd.read_parquet(folder / "fluids.parquet"),
    )
    X.join(y).to_parquet(folder / "aki_training.parquet")
