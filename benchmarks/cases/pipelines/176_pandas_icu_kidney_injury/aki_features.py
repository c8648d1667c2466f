"""Features for the ICU acute kidney injury model. Scored 24 h after ICU admission."""
import numpy as np
import pandas as pd

TARGET = "aki_next_48h"
LANDMARK = pd.Timedelta(hours=24)


def haemodynamics(df):
    df["mean_arterial_pressure"] = (df["sbp"] + 2 * df["dbp"]) / 3
    df["renal_perfusion_pressure"] = df["mean_arterial_pressure"] - df["cvp"]
    df["shock_index"] = df["hr"] / df["sbp"]
    df["norepi_mcg_kg_min"] = df["norepi_rate"] * 1000 / 60 / df["weight"]
    df["on_pressor"] = (df["norepi_rate"] > 0).astype(int)
    return df


def fluids(df):
    df["urine_ml_kg_h"] = df["urine_24h"] / df["weight"] / 24
    df["oliguria"] = (df["urine_ml_kg_h"] < 0.5).astype(int)
    df["fluid_balance"] = df["fluids_in_24h"] - df["urine_24h"] - df["drain_24h"]
    df["fluid_balance_per_kg"] = df["fluid_balance"] / df["weight"]
    df["bsa"] = np.sqrt(df["height"] * df["weight"] / 3600)
    return df


def chemistry(df):
    df["anion_gap"] = df["sodium"] - (df["chloride"] + df["bicarbonate"])
    df["serum_osmolality"] = 2 * df["sodium"] + df["glucose"] / 18 + df["bun"] / 2.8
    df["bun_creatinine_ratio"] = df["bun"] / df["creatinine_admit"]
    df["creatinine_vs_baseline"] = df["creatinine_admit"] / df["creatinine_baseline"]
    df["lactate_clearance"] = (df["lactate_0h"] - df["lactate_6h"]) / df["lactate_0h"]
    df["pf_ratio"] = df["pao2"] / (df["fio2"] / 100)
    df["fever"] = df["temp_max"].ge(38.3).astype(int)
    return df


def serial_creatinine(df, labs):
    labs = labs.merge(df[["icu_stay_id", "icu_admit_time"]], on="icu_stay_id")
    labs = labs.sort_values("result_time")
    day1 = labs[labs["result_time"] <= labs["icu_admit_time"] + LANDMARK]

    first = day1.groupby("icu_stay_id")["creatinine_value"].first()
    last = day1.groupby("icu_stay_id")["creatinine_value"].last()
    df["creatinine_delta"] = df["icu_stay_id"].map(last - first)
    df["creatinine_draws"] = df["icu_stay_id"].map(day1.groupby("icu_stay_id").size()).fillna(0)
    df["creatinine_peak"] = df["icu_stay_id"].map(labs.groupby("icu_stay_id")["creatinine_value"].max())
    return df


def context(df):
    df["nephrotoxin_count"] = df[["vancomycin", "aminoglycoside", "iv_contrast"]].sum(axis=1)
    df["hours_before_icu"] = (df["icu_admit_time"] - df["hospital_admit_time"]).dt.total_seconds() / 3600
    df["ventilated_share"] = df["vent_hours"] / df["icu_los"].mul(24)
    df["diagnosis_weight"] = df.groupby("admit_diagnosis")[TARGET].transform("mean")
    df["post_cardiac_surgery"] = df["admit_diagnosis"].isin(["CABG", "VALVE"]).astype(int)
    return df


def main():
    stays = pd.read_csv("icu_stays.csv", parse_dates=["icu_admit_time", "hospital_admit_time"])
    labs = pd.read_csv("creatinine.csv", parse_dates=["result_time"])
    raw = list(stays.columns)
    out = stays.pipe(haemodynamics).pipe(fluids).pipe(chemistry).pipe(serial_creatinine, labs).pipe(context)
    features = [c for c in out.columns if c not in raw]
    out[["icu_stay_id", *features, TARGET]].to_parquet("aki_features.parquet")


if __name__ == "__main__":
    main()
