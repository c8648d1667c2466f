"""Home insurance retention model. One row per renewal offer, as of the day it is sent."""
import numpy as np
import pandas as pd

DATES = ["offer_date", "renewal_date", "inception_date", "last_login"]
SQFT_PER_SQM = 10.7639


def ratio(top, bottom):
    return top / bottom.replace(0, np.nan)


def add_price(df):
    df["premium_change_pct"] = 100 * (ratio(df["offered_premium"], df["expiring_premium"]) - 1)
    df["rate_per_mille"] = 1000 * ratio(df["offered_premium"], df["building_sum"] + df["contents_sum"])
    df["gap_to_market"] = df["offered_premium"] - df["market_quote"]
    df["premium_to_market"] = ratio(df["offered_premium"], df["market_quote"] * 12)
    df["discount_amount"] = df["offered_premium"] / (1 - df["discount"]) - df["offered_premium"]
    df["prior_offer_premium"] = df.groupby("policy_id")["offered_premium"].shift(1)
    return df


def add_property(df):
    df["building_age"] = df["offer_date"].dt.year - df["year_built"]
    df["cover_per_sqm"] = ratio(df["building_sum"], df["floor_area"] / SQFT_PER_SQM)
    df["contents_share"] = ratio(df["contents_sum"], df["building_sum"] + df["contents_sum"])
    df["deductible_to_cover"] = ratio(df["deductible"], df["building_sum"])
    df["is_high_flood_zone"] = df["flood_zone"].isin(["A", "AE", "V", "VE"]).astype(int)
    df["distance_from_branch"] = (df["property_zip"] - df["branch_zip"]).abs()
    return df


def add_relationship(df):
    df["tenure_years"] = (df["offer_date"] - df["inception_date"]).dt.days / 365.25
    df["notice_days"] = (df["renewal_date"] - df["offer_date"]).dt.days
    df["days_since_login"] = (df["offer_date"] - df["last_login"]).dt.days
    df["is_multiline"] = (df["other_policies"] > 0).astype(int)
    df["pays_monthly"] = df["payment_plan"].eq("MONTHLY").astype(int)
    df["declined_claim_share"] = ratio(df["claims_declined"], df["claims_made"])
    df["friction_events"] = df["complaints"] + df["failed_payments"] + df["claims_declined"]
    df["service_need"] = np.where((df["complaints"] > 1) | (df["disability_flag"] == "Y"), 1, 0)
    df["complaint_trend"] = df.groupby("policy_id")["complaints"].diff(-1)

    by_agent = df.groupby("agent_id")["lapsed"].transform("mean")
    df["agent_retention"] = 1 - by_agent
    df["renewal_month_sin"] = np.sin(2 * np.pi * df["renewal_date"].dt.month / 12)
    df["renewal_month_cos"] = np.cos(2 * np.pi * df["renewal_date"].dt.month / 12)
    return df


def main():
    df = pd.read_csv("renewal_offers.csv", parse_dates=DATES)
    df = df.sort_values(["policy_id", "offer_date"]).reset_index(drop=True)
    df = df.pipe(add_price).pipe(add_property).pipe(add_relationship)
    df.to_parquet("lapse_features.parquet", index=False)


if __name__ == "__main__":
    main()
