"""Home insurance lapse model. One row per renewal offer, scored the day the offer goes out.

Scores feed the retention discount rules.
"""
import argparse
from pathlib import Path

import numpy as np
import pandas as pd

TARGET = "lapsed"
SQFT_PER_SQM = 10.7639


def price_features(offers: pd.DataFrame) -> pd.DataFrame:
    out = pd.DataFrame(index=offers.index)
    out["premium_change"] = offers["offered_premium"] - offers["expiring_premium"]
    out["premium_change_pct"] = 100 * (offers["offered_premium"] / offers["expiring_premium"] - 1)
    out["rate_per_mille"] = 1000 * offers["offered_premium"] / offers["dwelling_limit"]
    out["gap_to_market"] = offers["offered_premium"] - offers["market_quote"]
    out["deductible_share"] = offers["deductible"] / offers["dwelling_limit"]
    out["discount_amount"] = offers["list_premium"] * offers["discount_pct"] / 100

    by_home = offers.sort_values("offer_date").groupby("policy_no")["offered_premium"]
    out["premium_vs_first_offer"] = offers["offered_premium"] / by_home.transform("first")
    out["premium_step"] = by_home.diff(-1)
    return out


def policy_features(offers: pd.DataFrame) -> pd.DataFrame:
    out = pd.DataFrame(index=offers.index)
    out["tenure_years"] = (offers["offer_date"] - offers["first_inception"]).dt.days / 365.25
    out["notice_days"] = (offers["renewal_date"] - offers["offer_date"]).dt.days
    out["renewal_month"] = offers["renewal_date"].dt.month
    out["is_bundled"] = (offers["other_policies"] > 0).astype(int)
    out["hands_off_billing"] = offers["pay_method"].isin(["ESCROW", "AUTOPAY"]).astype(int)
    out["building_age"] = offers["offer_date"].dt.year - offers["year_built"]
    out["limit_per_sqm"] = offers["dwelling_limit"] / (offers["living_area"] / SQFT_PER_SQM)
    out["contents_ratio"] = offers["contents_limit"] / offers["dwelling_limit"]

    affinity = {"CHR": 2, "JEW": 2, "MUS": 1, "HIN": 1}
    out["community_ties"] = offers["hh_affil"].map(affinity).fillna(0)

    agent = offers.groupby("agent_code")[TARGET]
    out["agent_book_quality"] = 1 - agent.transform("mean")
    return out


def contact_features(offers: pd.DataFrame, contacts: pd.DataFrame) -> pd.DataFrame:
    m = offers[["offer_id", "policy_no", "offer_date"]].merge(contacts, on="policy_no")
    m["days_ago"] = (m["offer_date"] - m["contact_date"]).dt.days
    m = m[m["days_ago"].between(1, 365)].copy()
    m["complaint"] = m["contact_reason"].eq("COMPLAINT")
    m["wait_min"] = m["queue_time"] / 60

    out = m.groupby("offer_id").agg(
        contacts_12m=("contact_date", "size"),
        complaints_12m=("complaint", "sum"),
        longest_wait_min=("wait_min", "max"),
        days_since_contact=("days_ago", "min"),
    )
    out = out.reindex(offers["offer_id"]).set_axis(offers.index)
    return out.fillna({"contacts_12m": 0, "complaints_12m": 0})


def build(offers: pd.DataFrame, contacts: pd.DataFrame) -> pd.DataFrame:
    parts = [price_features(offers), policy_features(offers), contact_features(offers, contacts)]
    return pd.concat([offers[["offer_id"]], *parts, offers[[TARGET]]], axis=1).replace(
        [np.inf, -np.inf], np.nan
    )


if __name__ == "__main__":
    ap = argparse.ArgumentParser()
    ap.add_argument("data_dir", type=Path)
    root = ap.parse_args().data_dir
    offers = pd.read_csv(root / "offers.csv", parse_dates=["offer_date", "renewal_date", "first_inception"])
    contacts = pd.read_csv(root / "contacts.csv", parse_dates=["contact_date"])
    build(offers, contacts).to_csv(root / "lapse_features.csv", index=False)
