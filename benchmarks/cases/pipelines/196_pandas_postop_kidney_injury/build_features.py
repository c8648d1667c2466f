"""Features for acute kidney injury after cardiac surgery.

The score is produced on arrival in ICU (icu_arrival).
"""
import argparse

import numpy as np
import pandas as pd

TARGET = "aki_72h"
CREAT_UMOL_PER_MGDL = 88.4


def preop(cases: pd.DataFrame) -> pd.DataFrame:
    out = pd.DataFrame(index=cases.index)
    out["bmi"] = cases["weight"] / (cases["height"] / 100) ** 2
    out["bsa"] = np.sqrt(cases["height"] * cases["weight"] / 3600)
    out["baseline_creat_mgdl"] = cases["preop_creatinine"] / CREAT_UMOL_PER_MGDL
    out["renal_impairment"] = (cases["preop_creatinine"] > 1.5).astype(int)
    out["low_albumin"] = (cases["preop_albumin"] < 35).astype(int)
    out["poor_glycaemic_control"] = (cases["hba1c"] >= 64).astype(int)
    out["low_ef"] = cases["lvef"].lt(35).astype(int)
    out["non_elective"] = cases["urgency"].isin(["urgent", "emergency"]).astype(int)
    gap = (cases["incision_time"] - cases["last_contrast_time"]).dt.total_seconds() / 3600
    out["contrast_within_48h"] = gap.between(0, 48).astype(int)
    out["preop_risk_count"] = out[["renal_impairment", "low_albumin", "low_ef", "non_elective"]].sum(axis=1)
    return out


def intraop(cases: pd.DataFrame, bsa: pd.Series) -> pd.DataFrame:
    hours = (cases["closure_time"] - cases["incision_time"]).dt.total_seconds() / 3600
    fluid_in = cases["crystalloid"] + cases["rbc_units"] * 280
    fluid_out = cases["urine_output"] + cases["blood_loss"]

    out = pd.DataFrame(index=cases.index)
    out["surgery_hours"] = hours
    out["bypass_share"] = cases["bypass_time"] / (hours * 60)
    out["unclamped_bypass_min"] = cases["bypass_time"] - cases["clamp_time"]
    out["pump_index"] = cases["pump_flow"] / bsa
    out["do2_index"] = 10 * out["pump_index"] * 1.34 * (cases["nadir_hb"] / 10) * cases["sao2"] / 100
    out["hb_drop"] = cases["preop_hb"] - cases["nadir_hb"]
    out["urine_ml_kg_h"] = cases["urine_output"] / cases["weight"] / hours
    out["net_fluid_ml_kg"] = (fluid_in - fluid_out) / cases["weight"]
    out["total_losses"] = cases["blood_loss"] + cases["urine_output"] + cases["bypass_time"]
    out["noradrenaline_mcg_kg_min"] = cases["noradrenaline_total"] * 1000 / cases["weight"] / (hours * 60)
    return out


def monitoring(cases: pd.DataFrame, vitals: pd.DataFrame, labs: pd.DataFrame) -> pd.DataFrame:
    times = cases[["incision_time", "icu_arrival"]].reset_index()

    v = vitals.merge(times, on="case_id")
    v = v[(v["charted_at"] >= v["incision_time"]) & (v["charted_at"] < v["icu_arrival"])]
    v = v.assign(deficit=(65 - v["art_map"]).clip(lower=0), perfusion=v["art_map"] - v["cvp"])
    by_case = v.groupby("case_id")

    all_labs = labs.merge(times, on="case_id")
    all_labs = all_labs[all_labs["result_time"] >= all_labs["incision_time"]]
    theatre = all_labs[all_labs["result_time"] <= all_labs["icu_arrival"]]

    out = pd.DataFrame(index=cases.index)
    out["lowest_map"] = by_case["art_map"].min()
    out["map_deficit_area"] = by_case["deficit"].sum()
    out["mean_perfusion_pressure"] = by_case["perfusion"].mean()
    out["peak_lactate"] = theatre.groupby("case_id")["lactate"].max()
    out["peak_glucose"] = theatre.groupby("case_id")["glucose"].max()
    out["creatinine_ratio"] = all_labs.groupby("case_id")["creatinine"].max() / cases["preop_creatinine"]
    return out


def main() -> None:
    ap = argparse.ArgumentParser()
    ap.add_argument("--data", default="data")
    args = ap.parse_args()

    cases = pd.read_parquet(f"{args.data}/cases.parquet").set_index("case_id")
    vitals = pd.read_parquet(f"{args.data}/vitals.parquet")
    labs = pd.read_parquet(f"{args.data}/labs.parquet")

    pre = preop(cases)
    X = pd.concat([pre, intraop(cases, pre["bsa"]), monitoring(cases, vitals, labs)], axis=1)
    X["procedure_weight"] = cases.groupby("procedure_code")[TARGET].transform("mean")

    X.join(cases[TARGET]).to_parquet(f"{args.data}/aki_train.parquet")


if __name__ == "__main__":
    main()
