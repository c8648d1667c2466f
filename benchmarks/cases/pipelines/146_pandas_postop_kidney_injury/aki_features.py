"""Features for acute kidney injury after major non-cardiac surgery.

The score is shown to the recovery team when the patient leaves theatre.
"""
import argparse

import numpy as np
import pandas as pd

TARGET = "aki_7d"
CREATININE_UMOL_PER_MGDL = 88.4
DATE_COLS = ["admit_time", "incision_time", "theatre_out_time", "discharge_time"]


def add_baseline(df):
    df["age_over_70"] = (df["age"] > 70).astype(int)
    df["bmi"] = df["weight"] / (df["height"] / 100) ** 2
    df["bsa"] = np.sqrt(df["height"] * df["weight"] / 3600)
    df["high_asa"] = (df["asa_class"] >= 3).astype(int)
    df["comorbidity_count"] = df[["diabetes", "hypertension", "heart_failure"]].sum(axis=1)
    df["is_emergency"] = df["urgency"].eq("emergency").astype(int)
    df["preop_wait_h"] = (df["incision_time"] - df["admit_time"]).dt.total_seconds() / 3600
    df["hospital_days"] = (df["discharge_time"] - df["admit_time"]).dt.days
    return df


def add_labs(df):
    df["creatinine_mgdl"] = df["preop_creatinine"] / CREATININE_UMOL_PER_MGDL
    df["bun_creatinine_ratio"] = df["preop_urea"] * 2.8 / df["creatinine_mgdl"]
    df["creatinine_clearance"] = (140 - df["age"]) * df["weight"] / (72 * df["preop_creatinine"])
    df["low_clearance"] = (df["creatinine_clearance"] < 60).astype(int)
    df["anion_gap"] = df["preop_sodium"] - df["preop_chloride"] - df["preop_bicarbonate"]
    df["anaemia"] = (df["preop_hb"] / 10 < 11).astype(int)
    df["hb_drop_pct"] = 100 * (df["preop_hb"] - df["closing_hb"]) / df["preop_hb"]
    df["creatinine_trend"] = df["pod1_creatinine"] / df["preop_creatinine"]
    return df


def add_intraop(df):
    minutes = (df["theatre_out_time"] - df["incision_time"]).dt.total_seconds() / 60
    fluids_in = df["crystalloid"] + df["colloid"] + 280 * df["rbc_units"]
    fluids_out = df["urine_output"] + df["blood_loss"]

    df["surgery_hours"] = minutes / 60
    df["baseline_map"] = (df["preop_sbp"] + 2 * df["preop_dbp"]) / 3
    df["pulse_pressure"] = df["preop_sbp"] - df["preop_dbp"]
    df["map_fall_frac"] = 1 - df["lowest_map"] / df["baseline_map"]
    df["hypotension_share"] = (df["time_map_below_65"] / minutes).clip(upper=1)
    df["fluid_balance_ml_kg"] = (fluids_in - fluids_out) / df["weight"]
    df["urine_ml_kg_h"] = df["urine_output"] / df["weight"] / df["surgery_hours"]
    df["oliguria"] = np.where(df["urine_ml_kg_h"] < 0.5, 1, 0)
    df["blood_loss_frac"] = df["blood_loss"] / (70 * df["weight"])
    df["norepi_mcg_kg_min"] = df["norepinephrine_total"] * 1000 / df["weight"] / minutes
    df["support_load"] = df["crystalloid"] + df["norepinephrine_total"]
    df["procedure_index"] = df.groupby("procedure_group")[TARGET].transform("mean")
    return df


def build(cases):
    out = add_baseline(cases.copy())
    out = add_labs(out)
    out = add_intraop(out)
    new_cols = [c for c in out.columns if c not in cases.columns]
    return out[["case_id", *new_cols, TARGET]]


if __name__ == "__main__":
    ap = argparse.ArgumentParser()
    ap.add_argument("--cases", default="theatre_cases.csv")
    ap.add_argument("--out", default="aki_features.parquet")
    args = ap.parse_args()
    build(pd.read_csv(args.cases, parse_dates=DATE_COLS)).to_parquet(args.out, index=False)
