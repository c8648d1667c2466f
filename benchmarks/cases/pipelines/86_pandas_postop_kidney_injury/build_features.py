"""Features for acute kidney injury after major surgery.

The model runs when the patient leaves the operating theatre (theatre_out).
"""
import argparse
from pathlib import Path

import numpy as np
import pandas as pd

CREAT_UMOL_PER_MGDL = 88.4
NEPHROTOXIC = ["on_nsaid", "on_acei_arb", "on_aminoglycoside"]


def load(folder):
    cases = pd.read_csv(folder / "cases.csv", parse_dates=["admitted_at", "incision_at", "theatre_out"])
    labs = pd.read_csv(folder / "creatinine.csv", parse_dates=["reported_at"])
    return cases, labs


def add_renal(df, labs):
    labs = labs.merge(df[["case_id", "incision_at"]], on="case_id").sort_values("reported_at")
    preop = labs[labs["reported_at"] < labs["incision_at"]]

    df["creat_preop"] = df["case_id"].map(preop.groupby("case_id")["creatinine"].last())
    df["creat_peak"] = df["case_id"].map(labs.groupby("case_id")["creatinine"].max())
    df["creat_vs_baseline"] = df["creat_preop"] / (df["gp_creatinine"] * CREAT_UMOL_PER_MGDL)
    df["log_acr"] = np.log1p(df["urine_acr"])
    df["nephrotoxin_count"] = df[NEPHROTOXIC].sum(axis=1)
    df["contrast_per_kg"] = df["contrast_volume"] / df["weight"]
    return df


def add_patient(df):
    df["bmi"] = df["weight"] / (df["height"] / 100) ** 2
    df["bsa"] = np.sqrt(df["height"] * df["weight"] / 3600)
    df["asa_high"] = (df["asa_grade"] >= 3).astype(int)
    df["poor_glycaemic_control"] = (df["hba1c"] > 64).astype(int)
    df["reduced_ef"] = (df["lvef"] < 40).astype(int)
    df["preop_wait_days"] = (df["incision_at"] - df["admitted_at"]).dt.total_seconds() / 86400
    return df


def add_intraop(df):
    hours = df["anaesthesia_time"] / 60
    df["emergency_case"] = df["urgency"].isin(["immediate", "urgent"]).astype(int)
    df["hypotension_fraction"] = df["time_map_below_65"] / df["anaesthesia_time"]
    df["map_drop"] = 1 - df["map_lowest"] / df["map_baseline"]
    df["urine_ml_kg_h"] = df["urine_out"] / df["weight"] / hours
    df["fluid_balance"] = df["crystalloid"] + df["blood_given"] - df["urine_out"] - df["blood_loss"]
    df["blood_loss_per_kg"] = df["blood_loss"] / df["weight"]
    df["transfused"] = (df["blood_given"] > 0).astype(int)
    df["norad_mcg_kg_min"] = df["noradrenaline"] * 1000 / df["weight"] / df["anaesthesia_time"]
    df["hb_fall"] = df["hb_preop"] - df["hb_closure"]
    df["hypothermia"] = (df["temp_lowest"] < 36.0).astype(int)
    df["perfusion_deficit"] = df["lactate_closure"] - df["map_lowest"]
    df["support_intensity"] = (df["noradrenaline"] > 0).astype(int) + (df["icu_nights"] > 1).astype(int)
    return df


def main():
    ap = argparse.ArgumentParser(description=__doc__)
    ap.add_argument("folder", type=Path)
    args = ap.parse_args()

    cases, labs = load(args.folder)
    raw = list(cases.columns)
    df = add_renal(cases, labs)
    df = add_patient(df)
    df = add_intraop(df)

    features = [c for c in df.columns if c not in raw]
    df[["case_id", *features, "aki_7d"]].to_csv(args.folder / "aki_features.csv", index=False)


if __name__ == "__main__":
    main()
