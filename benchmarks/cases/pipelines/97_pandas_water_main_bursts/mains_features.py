#!/usr/bin/env python3
# Burst likelihood for distribution mains.
# Panel is one row per pipe per calendar month (no gaps). Scoring runs after month end
# and predicts burst_next_qtr.

import argparse
import math

import numpy as np
import pandas as pd

RHO_G = 9810.0      # N/m3
BAR_TO_PA = 1e5
FERROUS = ("CI", "DI", "ST")


def load(path):
    panel = pd.read_csv(path, parse_dates=["month_end", "laid_date", "last_repair_date"])
    panel = panel.rename(columns={"int_diam": "bore", "wall_thk": "wall", "seg_len": "length"})
    return panel.sort_values(["pipe_ref", "month_end"]).reset_index(drop=True)


def asset(p):
    return p.assign(
        pipe_age_yr=lambda d: (d.month_end - d.laid_date).dt.days / 365.25,
        is_ferrous=lambda d: d.material.isin(FERROUS).astype("int8"),
        log_length=lambda d: np.log1p(d.length),
        dimension_ratio=lambda d: (d.bore + 2 * d.wall) / d.wall,
        conns_per_km=lambda d: d.n_connections / (d.length / 1000),
        cover_to_bore=lambda d: d.cover_depth * 1000 / d.bore,
        wall_left_frac=lambda d: (1 - d.corrosion_rate / 1000 * d.pipe_age_yr / d.wall).clip(0, 1),
    )


def hydraulics(p):
    area = math.pi * (p["bore"] / 1000) ** 2 / 4
    p["velocity_ms"] = p["flow_avg"] / 1000 / area
    p["pressure_swing"] = p.eval("p_max - p_min")
    p["hoop_stress_mpa"] = (p["p_max"] / 10) * p["bore"] / (2 * p["wall"])
    p["rating_used"] = p["p_max"] / p["pn_rating"]
    p["total_head_m"] = p["elevation"] + p["p_avg"] * BAR_TO_PA / RHO_G
    p["surge_margin"] = p["pn_rating"] - (p["p_max"] + p["surge_allowance"])
    p["night_flow_ratio"] = p["flow_night"] / p["flow_avg"].where(p["flow_avg"] > 0)
    p["peak_factor"] = p["flow_peak"] / p["flow_avg"].where(p["flow_avg"] > 0)
    return p


def ground(p):
    p["log_resistivity"] = np.log10(p["soil_resistivity"])
    p["acid_soil_ferrous"] = (p["soil_ph"] < 5.5) * p["is_ferrous"]
    p["soil_aggressivity"] = p["soil_ph"] + p["soil_moisture"] + p["soil_resistivity"]
    p["water_ground_dt"] = p["water_temp"] - p["ground_temp"]
    p["hgv_per_day"] = p["aadt"] * p["hgv_pct"] / 100
    p["frost_day_frac"] = p["frost_days"] / p["month_end"].dt.days_in_month
    return p


def history(p):
    g = p.groupby("pipe_ref")
    for months in (12, 60):
        p[f"bursts_{months}m"] = g["bursts"].transform(lambda s: s.rolling(months, min_periods=1).sum())
    p["bursts_per_km_60m"] = p["bursts_60m"] / (p["length"] / 1000)
    p["days_since_repair"] = (p["month_end"] - p["last_repair_date"]).dt.days
    p["night_flow_step"] = g["flow_night"].shift(-1) - p["flow_night"]
    p["pressure_change_3m"] = g["p_avg"].diff(3)
    p["pressure_baseline"] = g["p_avg"].transform(lambda s: s.rolling(7, center=True, min_periods=1).mean())
    p["zone_bursts_month"] = p.groupby(["dma", "month_end"])["bursts"].transform("sum")
    p["recent_trouble"] = g["burst_next_qtr"].transform(lambda s: s.rolling(6, min_periods=1).max())
    p["leakage_lps"] = (p["flow_night"] - p["n_connections"] * p["night_use_allowance"]).clip(lower=0)
    return p


FEATURES = [
    "pipe_age_yr", "is_ferrous", "log_length", "dimension_ratio", "conns_per_km", "cover_to_bore",
    "wall_left_frac", "velocity_ms", "pressure_swing", "hoop_stress_mpa", "rating_used", "total_head_m",
    "surge_margin", "night_flow_ratio", "peak_factor", "log_resistivity", "acid_soil_ferrous",
    "soil_aggressivity", "water_ground_dt", "hgv_per_day", "frost_day_frac", "bursts_12m", "bursts_60m",
    "bursts_per_km_60m", "days_since_repair", "night_flow_step", "pressure_change_3m",
    "pressure_baseline", "zone_bursts_month", "recent_trouble", "leakage_lps",
]


def main():
    ap = argparse.ArgumentParser()
    ap.add_argument("panel_csv")
    ap.add_argument("out_csv")
    args = ap.parse_args()

    out = load(args.panel_csv).pipe(asset).pipe(hydraulics).pipe(ground).pipe(history)
    out[["pipe_ref", "month_end", *FEATURES, "burst_next_qtr"]].to_csv(args.out_csv, index=False)


if __name__ == "__main__":
    main()
