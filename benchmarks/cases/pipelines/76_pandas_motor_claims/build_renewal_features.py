"""Private motor (EU book): claim propensity at renewal.

One row per policy renewal, scored on renewal_date. Response is claim_next_year.
"""
import argparse

import numpy as np
import pandas as pd

DATES = ["renewal_date", "first_inception", "licence_date", "first_registration", "cancel_date"]
USE_LOADING = {"social": 1.00, "commuting": 1.10, "business": 1.25}
DRIVER_LOADING = {"M": 1.12, "F": 0.94}


def years_between(start, end):
    return (end - start).dt.days / 365.25


def claims_history(pol, claims):
    m = pol[["renewal_id", "policy_no", "renewal_date"]].merge(claims, on="policy_no")
    m = m[(m["notified_date"] < m["renewal_date"])
          & (m["notified_date"] >= m["renewal_date"] - pd.DateOffset(years=3))]
    return m.groupby("renewal_id").agg(
        n_claims=("claim_id", "count"),
        last_notified=("notified_date", "max"),
    )


def build(pol, claims):
    df = pol.join(claims_history(pol, claims), on="renewal_id")
    X = pd.DataFrame(index=df.index)

    # driver and policy
    X["licence_years"] = years_between(df["licence_date"], df["renewal_date"])
    X["tenure_years"] = years_between(df["first_inception"], df["renewal_date"])
    X["ncd_capped"] = df["ncd_years"].clip(upper=9)
    X["has_points"] = (df["penalty_points"] > 0).astype(int)
    X["pays_monthly"] = df["pay_plan"].eq("monthly").astype(int)
    X["use_loading"] = df["vehicle_use"].map(USE_LOADING)
    X["profile_loading"] = X["use_loading"] * df["gender"].map(DRIVER_LOADING).fillna(1.0)
    cover_end = df["cancel_date"].fillna(df["renewal_date"] + pd.DateOffset(years=1))
    X["term_fraction"] = years_between(df["renewal_date"], cover_end)

    # vehicle
    X["vehicle_years"] = years_between(df["first_registration"], df["renewal_date"])
    X["kw_per_tonne"] = df["engine_kw"] / (df["kerb_weight"] / 1000)
    X["log_value"] = np.log1p(df["vehicle_value"])
    X["value_retained"] = df["vehicle_value"] / df["list_price"]
    X["excess_to_value"] = (df["compulsory_excess"] + df["voluntary_excess"]) / df["vehicle_value"]
    X["garaged"] = (df["overnight_parking"] == "garage").astype(int)
    X["territory_use"] = df["postcode"] * X["use_loading"]

    # usage
    driven_km = (df["box_distance"] * 1.609344).replace(0, np.nan)
    X["lifetime_km_per_year"] = df["odometer"] / X["vehicle_years"].clip(lower=0.5)
    X["distance_over_declared"] = df["box_distance"] - df["declared_distance"]
    X["brakes_per_100km"] = 100 * df["harsh_brakes"] / driven_km
    X["mean_speed_kmh"] = driven_km / df["drive_hours"]
    X["km_per_trip"] = driven_km / df["trips"]
    X["night_share"] = df["night_minutes"] / 60 / df["drive_hours"]
    X["motorway_share"] = df["motorway_minutes"] / df["drive_hours"]

    # experience
    X["claims_3y"] = df["n_claims"].fillna(0)
    X["days_since_claim"] = (df["renewal_date"] - df["last_notified"]).dt.days
    X["model_frequency"] = df.groupby("vehicle_model")["claim_next_year"].transform("mean")
    X["premium_rate"] = df["expiring_premium"] / df["vehicle_value"]
    X["extra_drivers"] = df["named_drivers"] - 1
    X["winter_renewal"] = df["renewal_date"].dt.month.isin([12, 1, 2]).astype(int)

    return X.replace([np.inf, -np.inf], np.nan), df["claim_next_year"]


if __name__ == "__main__":
    ap = argparse.ArgumentParser()
    ap.add_argument("--renewals", default="data/renewals.csv")
    ap.add_argument("--claims", default="data/claims.csv")
    ap.add_argument("--out", default="data/train.parquet")
    args = ap.parse_args()

    renewals = pd.read_csv(args.renewals, parse_dates=DATES)
    claims = pd.read_csv(args.claims, parse_dates=["notified_date"])
    X, y = build(renewals, claims)
    X.join(y).to_parquet(args.out)
