"""Term life lapse model: feature table.

Each in-force policy appears once and is scored at the end of its valuation date.
"""
import argparse
from pathlib import Path

import numpy as np
import pandas as pd

TARGET = "lapsed_12m"
PAYMENTS_PER_YEAR = {"M": 12, "Q": 4, "S": 2, "A": 1}


def years_between(start, end):
    return (end - start).dt.days / 365.25


def contract_features(pol):
    out = pd.DataFrame(index=pol.index)
    yearly = pol["modal_premium"] * pol["pay_mode"].map(PAYMENTS_PER_YEAR)
    income = pol["hh_income"].replace(0, np.nan)

    out["duration_years"] = years_between(pol["issue_date"], pol["valuation_date"])
    out["level_years_left"] = pol["level_term"] - out["duration_years"]
    out["near_end_of_level"] = out["level_years_left"].between(0, 1).astype(int)
    out["annualized_premium"] = yearly
    out["premium_per_1000"] = yearly / (pol["face_amount"] / 1000)
    out["premium_burden"] = pol["modal_premium"] / income
    out["income_multiple"] = pol["face_amount"] / income
    out["log_face"] = np.log(pol["face_amount"])
    out["market_price_gap"] = yearly / pol["market_quote"] - 1
    out["pays_monthly"] = pol["pay_mode"].eq("M").astype(int)
    out["on_autopay"] = pol["pay_method"].isin(["EFT", "CARD"]).astype(int)
    out["has_rider"] = (pol["rider_count"] > 0).astype(int)
    out["engagement_points"] = (
        pol["portal_user"] + pol["other_policies"].gt(0).astype(int) + pol["faith_cd"].ne("NONE").astype(int)
    )
    return out


def channel_features(pol):
    out = pd.DataFrame(index=pol.index)
    out["sold_direct"] = pol["channel"].eq("DIRECT").astype(int)
    out["orphaned"] = (pol["agent_end_date"] <= pol["valuation_date"]).astype(int)
    out["agency_quality"] = 1 - pol.groupby("agency_id")[TARGET].transform("mean")
    out["territory_distance"] = (pol["owner_zip"] - pol["agency_zip"]).abs()
    return out


def billing_features(pol, bills):
    b = bills.merge(pol[["valuation_date"]], left_on="policy_no", right_index=True)
    b = b[(b["due_date"] <= b["valuation_date"]) & (b["due_date"] > b["valuation_date"] - pd.DateOffset(years=2))].copy()

    settled = b["paid_date"] <= b["valuation_date"]
    b["days_late"] = (b["paid_date"].where(settled, b["valuation_date"]) - b["due_date"]).dt.days.clip(lower=0)
    b["late"] = b["days_late"] > 5
    b["open_amount"] = b["billed_amount"].where(~settled, 0)

    return b.groupby("policy_no").agg(
        late_bills_24m=("late", "sum"),
        late_share_24m=("late", "mean"),
        worst_delay_24m=("days_late", "max"),
        amount_overdue=("open_amount", "sum"),
    )


def service_features(pol, calls):
    c = calls.merge(pol[["valuation_date"]], left_on="policy_no", right_index=True)
    c["days_ago"] = (c["valuation_date"] - c["call_date"]).dt.days
    last_year = c[c["days_ago"].between(0, 364)]
    recent = c[c["days_ago"] < 90]

    out = pd.DataFrame(index=pol.index)
    out["calls_12m"] = last_year.groupby("policy_no").size()
    out["complaints_12m"] = last_year[last_year["call_reason"] == "COMPLAINT"].groupby("policy_no").size()
    out["hold_minutes_12m"] = last_year.groupby("policy_no")["hold_time"].sum() / 60
    out["billing_calls_90d"] = recent[recent["call_reason"] == "BILLING"].groupby("policy_no").size()
    return out.fillna(0)


def main():
    ap = argparse.ArgumentParser()
    ap.add_argument("data", type=Path)
    data = ap.parse_args().data

    pol = pd.read_parquet(data / "policies.parquet").set_index("policy_no")
    bills = pd.read_parquet(data / "bills.parquet")
    calls = pd.read_parquet(data / "calls.parquet")

    table = contract_features(pol).join(
        [channel_features(pol), billing_features(pol, bills), service_features(pol, calls)]
    )
    table[TARGET] = pol[TARGET]
    table.to_parquet(data / "lapse_features.parquet")


if __name__ == "__main__":
    main()
