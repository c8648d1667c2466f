"""Term life lapse model: features as of each policy's review date.

Usage: python build_lapse_features.py DATA_DIR OUT.parquet
"""
import sys
from pathlib import Path

import numpy as np
import pandas as pd

TARGET = "lapsed_12m"
PAYMENTS_PER_YEAR = {"M": 12, "Q": 4, "S": 2, "A": 1}
CHANNEL_GROUP = {"TIED": 0, "BROKER": 1, "BANK": 1, "WEB": 2, "PHONE": 2}
SEGMENT_WEIGHT = {"F": 0.92, "M": 1.08}


def years_between(start, end):
    return (end - start).dt.days / 365.25


def billing_history(policies, bills):
    b = bills.merge(policies[["policy_no", "review_date"]], on="policy_no")
    days_back = (b["review_date"] - b["attempt_date"]).dt.days
    b = b[days_back.between(1, 365)]
    b = b.assign(failed=b["attempt_result"].ne("PAID"))
    return b.groupby("policy_no").agg(
        attempts=("failed", "size"),
        failures=("failed", "sum"),
    )


def contact_history(policies, contacts):
    c = contacts.merge(policies[["policy_no", "review_date"]], on="policy_no")
    earlier = c[c["contact_date"] < c["review_date"]]
    recent = earlier[earlier["contact_date"] >= earlier["review_date"] - pd.DateOffset(years=1)]
    return pd.DataFrame(
        {
            "complaints": recent[recent["contact_reason"] == "COMPLAINT"].groupby("policy_no").size(),
            "last_contact": earlier.groupby("policy_no")["contact_date"].max(),
            "price_queries": c[c["contact_reason"] == "PRICE"].groupby("policy_no").size(),
        }
    )


def build(policies, bills, contacts):
    df = policies.join(billing_history(policies, bills), on="policy_no")
    df = df.join(contact_history(policies, contacts), on="policy_no")

    annual_premium = df["modal_premium"] * df["pay_mode"].map(PAYMENTS_PER_YEAR)
    income = df["household_income"].replace(0, np.nan)

    X = pd.DataFrame(index=df.index)

    # contract
    X["duration_years"] = years_between(df["issue_date"], df["review_date"])
    X["term_elapsed"] = X["duration_years"] / df["level_term"]
    X["level_period_ending"] = (df["level_term"] - X["duration_years"]).between(0, 1).astype(int)
    X["log_face"] = np.log(df["face_amount"])
    X["has_riders"] = (df["rider_count"] > 0).astype(int)
    X["pays_monthly"] = df["pay_mode"].eq("M").astype(int)
    X["channel_group"] = df["channel"].map(CHANNEL_GROUP).astype("category")

    # price and need
    X["rate_per_thousand"] = annual_premium / (df["face_amount"] / 1000)
    X["premium_burden"] = annual_premium / income
    X["premium_vs_market"] = df["modal_premium"] / df["market_quote"] - 1
    X["rider_premium_share"] = df["rider_premium"] / annual_premium
    X["income_multiple"] = df["face_amount"] / income
    X["cover_above_mortgage"] = df["face_amount"] - df["mortgage_balance"].fillna(0)
    X["adj_cover_index"] = X["log_face"] * df["insured_sex"].map(SEGMENT_WEIGHT)

    # behaviour
    X["failed_payment_rate"] = df["failures"] / df["attempts"]
    X["manual_payer"] = (~df["pay_method"].isin(["ACH", "CARD"])).astype(int)
    X["complaints_12m"] = df["complaints"].fillna(0)
    X["days_since_contact"] = (df["review_date"] - df["last_contact"]).dt.days
    X["price_query_count"] = df["price_queries"].fillna(0)
    X["multi_policy"] = (df["other_policies"] > 0).astype(int)

    # distribution
    X["orphaned"] = (df["agent_exit_date"] <= df["review_date"]).astype(int)
    X["clawback_months_left"] = (df["clawback_period"] - X["duration_years"] * 12).clip(lower=0)
    by_agency = df.groupby("agency_code")[TARGET]
    X["agency_quality"] = 1 - by_agency.transform("sum") / by_agency.transform("size")

    return pd.concat([df[["policy_no", TARGET]], X], axis=1)


if __name__ == "__main__":
    data = Path(sys.argv[1])
    table = build(
        pd.read_csv(data / "policies.csv", parse_dates=["issue_date", "review_date", "agent_exit_date"]),
        pd.read_csv(data / "billing.csv", parse_dates=["attempt_date"]),
        pd.read_csv(data / "contacts.csv", parse_dates=["contact_date"]),
    )
    table.to_parquet(sys.argv[2], index=False)
