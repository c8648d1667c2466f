"""Intradialytic hypotension model.

One row per haemodialysis session. The score is shown at the chairside once the
pre-dialysis checks are entered, before the patient is connected.
"""
from __future__ import annotations

import argparse

import pandas as pd

LABEL = "idh_event"
KEYS = ["patient_id", "session_start"]


def mean_arterial(sbp: pd.Series, dbp: pd.Series) -> pd.Series:
    return (sbp + 2 * dbp) / 3


def previous(s: pd.DataFrame, col: str, n: int, how: str = "mean") -> pd.Series:
    return s.groupby("patient_id")[col].transform(lambda x: x.shift().rolling(n, min_periods=1).agg(how))


def fluid(s: pd.DataFrame) -> pd.DataFrame:
    gain = s["pre_weight"] - s.groupby("patient_id")["post_weight"].shift()
    gap = s.groupby("patient_id")["session_start"].diff().dt.total_seconds() / 86400
    return pd.DataFrame(
        {
            "weight_gain_kg": gain,
            "weight_gain_pct": 100 * gain / s["dry_weight"],
            "gain_per_day": gain / gap,
            "long_interval": (gap > 2.5).astype("int8"),
            "above_dry_weight_kg": s["pre_weight"] - s["dry_weight"],
            "uf_rate_ml_kg_h": s["uf_goal"] / s["dry_weight"] / s["prescribed_time"],
            "dry_weight_miss_kg": s["post_weight"] - s["dry_weight"],
        }
    ).assign(high_uf_rate=lambda f: (f["uf_rate_ml_kg_h"] > 13).astype("int8"))


def circulation(s: pd.DataFrame) -> pd.DataFrame:
    out = pd.DataFrame(index=s.index)
    out["pre_map"] = mean_arterial(s["pre_sbp"], s["pre_dbp"])
    out["pre_pulse_pressure"] = s["pre_sbp"] - s["pre_dbp"]
    out["rate_pressure_product"] = s["pre_pulse"] * s["pre_sbp"]
    out["sbp_vs_usual"] = s["pre_sbp"] - previous(s, "pre_sbp", 6)
    out["sbp_sd_12"] = previous(s, "pre_sbp", 12, "std")
    out["lowest_sbp_last_3"] = previous(s, "nadir_sbp", 3, "min")
    out["idh_rate_last_12"] = previous(s, LABEL, 12)
    out["instability_index"] = s.groupby("patient_id")[LABEL].transform(lambda x: x.ewm(span=6).mean())
    return out


def clinical(s: pd.DataFrame) -> pd.DataFrame:
    return s.assign(
        vintage_years=lambda d: (d["session_start"] - d["first_dialysis_date"]).dt.days / 365.25,
        body_surface_area=lambda d: (d["height"] * d["dry_weight"] / 3600) ** 0.5,
        sodium_gradient=lambda d: d["dialysate_sodium"] - d["serum_sodium"],
        thermal_gradient=lambda d: d["dialysate_temp"] - d["pre_temp"],
        corrected_calcium=lambda d: d["serum_calcium"] + 0.8 * (4.0 - d["albumin"]),
        low_albumin=lambda d: (d["albumin"] < 35).astype("int8"),
        diabetic_on_bp_meds=lambda d: (d["diabetes"].eq(1) & d["bp_meds_today"].gt(0)).astype("int8"),
    ).drop(columns=s.columns)


def build(sessions: pd.DataFrame, labs: pd.DataFrame) -> pd.DataFrame:
    s = pd.merge_asof(
        sessions.sort_values("session_start"),
        labs.sort_values("result_time"),
        left_on="session_start",
        right_on="result_time",
        by="patient_id",
        tolerance=pd.Timedelta(days=45),
        allow_exact_matches=False,
    )
    s = s.sort_values(KEYS).reset_index(drop=True)
    return pd.concat([s[KEYS], fluid(s), circulation(s), clinical(s), s[LABEL]], axis=1)


if __name__ == "__main__":
    ap = argparse.ArgumentParser()
    ap.add_argument("sessions")
    ap.add_argument("labs")
    ap.add_argument("out")
    args = ap.parse_args()
    build(pd.read_parquet(args.sessions), pd.read_parquet(args.labs)).to_parquet(args.out)
