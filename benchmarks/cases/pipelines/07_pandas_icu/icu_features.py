"""Hourly features for the deterioration model. Entry point: build_features."""
from __future__ import annotations

import numpy as np
import pandas as pd

FEVER = 38.3
GCS_PARTS = ("gcs_eye", "gcs_verbal", "gcs_motor")


def _ratio(num: pd.Series, den: pd.Series) -> pd.Series:
    return num / den.where(den > 0)


def _trailing(df: pd.DataFrame, col: str, hours: int, how: str = "mean") -> pd.Series:
    return df.groupby("stay_id")[col].transform(lambda s: s.rolling(hours, min_periods=1).agg(how))


def add_circulation(df: pd.DataFrame) -> pd.DataFrame:
    return df.assign(
        map_bp=lambda d: d.dia_bp + (d.sys_bp - d.dia_bp) / 3,
        shock_index=lambda d: _ratio(d.heart_rate, d.sys_bp),
        hypotensive=lambda d: (d.map_bp < 65).astype(int),
        net_fluid=lambda d: d.infusion_in - d.urine_out,
        urine_per_kg=lambda d: _ratio(d.urine_out, d.weight),
    )


def add_respiratory(df: pd.DataFrame) -> pd.DataFrame:
    out = df.copy()
    out["pf_ratio"] = _ratio(out["pao2"], out["fio2"] / 100)
    out["minute_volume"] = out["tidal_volume"] * out["resp_rate"] / 1000
    offset = np.where(out["sex"] == "M", 50.0, 45.5)
    out["reference_weight"] = offset + 0.91 * (out["height"] - 152.4)
    out["vt_per_kg"] = out["tidal_volume"] / out["reference_weight"]
    out["oxygenation_grade"] = np.select(
        [out["pf_ratio"] <= 100, out["pf_ratio"] <= 200, out["pf_ratio"] <= 300],
        [3, 2, 1],
        default=0,
    )
    return out


def add_screens(df: pd.DataFrame) -> pd.DataFrame:
    df["gcs"] = df[list(GCS_PARTS)].sum(axis=1)
    df["qsofa"] = (df["resp_rate"] >= 22).astype(int) + (df["sys_bp"] <= 100).astype(int) + (df["gcs"] < 15).astype(int)
    df["febrile"] = df["temperature"].gt(FEVER).astype(int)
    df["temp_deviation"] = ((df["temperature"] - 32) * 5 / 9 - 37).abs()
    df["bmi"] = df["weight"] / (df["height"] / 100) ** 2
    return df


def add_trends(df: pd.DataFrame, hours: int = 6) -> pd.DataFrame:
    by_stay = df.groupby("stay_id")
    df["hours_in_unit"] = (df["charted_at"] - df["admitted_at"]) / pd.Timedelta(hours=1)
    df["lactate_last"] = by_stay["lactate"].ffill()
    df["lactate_filled"] = by_stay["lactate"].bfill()
    df["hr_change"] = by_stay["heart_rate"].diff()
    df["fluid_balance"] = by_stay["net_fluid"].cumsum()
    for col in ("heart_rate", "map_bp"):
        df[f"{col}_mean_{hours}h"] = _trailing(df, col, hours)
    df["resp_rate_smooth"] = by_stay["resp_rate"].transform(lambda s: s.rolling(5, center=True, min_periods=1).median())
    return df


def build_features(obs: pd.DataFrame) -> pd.DataFrame:
    if obs.empty:
        raise ValueError("no observations")
    return (
        obs.sort_values(["stay_id", "charted_at"])
        .pipe(add_circulation)
        .pipe(add_respiratory)
        .pipe(add_screens)
        .pipe(add_trends)
    )
