"""Features for 30-day admission risk in in-centre haemodialysis.

One row per treatment. The model runs when the treatment is signed off.
"""
import sys

import numpy as np
import pandas as pd

TARGET = "admitted_30d"
ID_COLS = ["patient_id", "session_date"]


def add_fluid(df):
    last_post = df.groupby("patient_id")["post_weight"].shift(1)
    df["idwg_kg"] = df["pre_weight"] - last_post
    df["idwg_pct"] = 100 * df["idwg_kg"] / df["dry_weight"]
    df["kg_above_dry"] = df["post_weight"] - df["dry_weight"]
    df["ufr_ml_kg_h"] = df["uf_volume"] * 1000 / df["post_weight"] / (df["delivered_time"] / 60)
    df["uf_shortfall"] = df["uf_goal"] - df["uf_volume"]
    df["bmi"] = df["dry_weight"] / (df["height"] / 100) ** 2
    return df


def add_adequacy(df):
    r = df["bun_post"] / df["bun_pre"]
    hours = df["delivered_time"] / 60
    df["urr"] = 100 * (1 - r)
    df["sp_ktv"] = -np.log(r - 0.008 * hours) + (4 - 3.5 * r) * df["uf_volume"] / df["post_weight"]
    df["time_delivered_frac"] = hours / df["prescribed_time"]
    df["blood_processed_l"] = df["blood_flow"] * df["delivered_time"] / 1000
    return df


def add_pressure(df):
    df["sbp_drop"] = df["sbp_pre"] - df["sbp_nadir"]
    df["map_pre"] = df["dbp_pre"] + (df["sbp_pre"] - df["dbp_pre"]) / 3
    df["hypotensive_run"] = (df["sbp_nadir"] < 90).astype(int)
    by_patient = df.groupby("patient_id")
    df["hypotensive_runs_12"] = by_patient["hypotensive_run"].transform(
        lambda s: s.rolling(12, min_periods=1).sum()
    )
    df["sbp_sd_12"] = by_patient["sbp_pre"].transform(lambda s: s.rolling(12, min_periods=4).std())
    df["febrile"] = (df["temp_pre"] >= 37.8).astype(int)
    return df


def add_labs(df):
    labs = df.groupby("patient_id")[["albumin", "calcium", "phosphate", "hemoglobin"]].ffill()
    df["corrected_calcium"] = labs["calcium"] + 0.8 * (4.0 - labs["albumin"])
    df["ca_phos_product"] = labs["calcium"] * labs["phosphate"]
    df["low_albumin"] = (labs["albumin"] < 35).astype(int)
    df["esa_resistance"] = df["epo_weekly"] / df["dry_weight"] / labs["hemoglobin"]
    df["hb_level"] = df.groupby("patient_id")["hemoglobin"].transform(lambda s: s.interpolate())
    return df


def add_history(df):
    by_patient = df.groupby("patient_id")
    df["vintage_years"] = (df["session_date"] - df["first_dialysis_date"]).dt.days / 365.25
    df["has_catheter"] = df["access_type"].eq("CVC").astype(int)
    df["session_gap_days"] = by_patient["session_date"].diff(-1).dt.days.abs()
    df["days_since_discharge"] = (df["session_date"] - df["last_discharge_date"]).dt.days
    df["patient_baseline"] = by_patient[TARGET].transform("mean")
    return df


def main(src, dst):
    df = pd.read_parquet(src).sort_values(ID_COLS).reset_index(drop=True)
    raw = list(df.columns)
    for step in (add_fluid, add_adequacy, add_pressure, add_labs, add_history):
        df = step(df)
    features = [c for c in df.columns if c not in raw]
    df[ID_COLS + features + [TARGET]].to_parquet(dst, index=False)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
