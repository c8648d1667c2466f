# Homeowners renewal retention - modelling table
# Scored the day the renewal offer is mailed. Output feeds the renewal pricing run.

import numpy as np
import pandas as pd

pol = pd.read_csv("renewal_offers.csv", parse_dates=["offer_date", "first_bound_date"])
calls = pd.read_csv("service_calls.csv", parse_dates=["call_date"])
claims = pd.read_csv("claims.csv", parse_dates=["claim_closed_date"])

# ---- contact centre
c = calls.merge(pol[["offer_id", "policy_no", "offer_date"]], on="policy_no")
c["gap"] = (c.offer_date - c.call_date).dt.days
c["is_complaint"] = (c.call_reason == "complaint").astype(int)
c["is_billing"] = (c.call_reason == "billing").astype(int)

call_stats = (
    c[(c.gap > 0) & (c.gap <= 365)]
    .groupby("offer_id")
    .agg(calls_12m=("call_date", "count"), complaints_12m=("is_complaint", "sum"))
    .reset_index()
)
billing = (
    c[c.gap <= 90]
    .groupby("offer_id")
    .agg(billing_calls_90d=("is_billing", "sum"))
    .reset_index()
)

# ---- claims experience
k = claims.merge(pol[["offer_id", "policy_no", "offer_date"]], on="policy_no")
k = k[k.claim_closed_date < k.offer_date]
claim_stats = (
    k.groupby("offer_id")
    .agg(closed_claims=("claim_paid", "count"), total_claims_paid=("claim_paid", "sum"))
    .reset_index()
)

df = (
    pol.merge(call_stats, on="offer_id", how="left")
    .merge(billing, on="offer_id", how="left")
    .merge(claim_stats, on="offer_id", how="left")
    .fillna({"calls_12m": 0, "complaints_12m": 0, "billing_calls_90d": 0,
             "closed_claims": 0, "total_claims_paid": 0})
    .assign(
        tenure_yrs=lambda d: (d.offer_date - d.first_bound_date).dt.days / 365.25,
        first_renewal=lambda d: (d.tenure_yrs < 1).astype(int),
        premium_change=lambda d: d.offered_premium - d.expiring_premium,
        premium_change_pct=lambda d: 100 * d.premium_change / d.expiring_premium,
        rate_per_1000=lambda d: d.offered_premium / (d.dwelling_limit / 1000),
        market_gap=lambda d: d.offered_premium / d.competitor_quote - 1,
        deductible_to_premium=lambda d: d.all_peril_deductible / d.offered_premium,
        discount_dollars=lambda d: d.offered_premium / (1 - d.discount_pct / 100) - d.offered_premium,
        wind_deductible_usd=lambda d: d.dwelling_limit * d.wind_deductible_pct / 100,
        limit_per_sqft=lambda d: d.dwelling_limit / d.living_area,
        home_age=lambda d: d.offer_date.dt.year - d.year_built,
        roof_age=lambda d: d.offer_date.dt.year - d.roof_year.fillna(d.year_built),
    )
)

df["bundle_count"] = df["has_auto"] + df["has_umbrella"]
df["hands_off_billing"] = df["pay_plan"].isin(["escrow", "autopay"]).astype(int)
df["affinity_member"] = df["faith_group"].isin(["lutheran", "catholic", "lds"]).astype(int)
df["shopping_pressure"] = np.where((df["market_gap"] > 0.15) & (df["premium_change_pct"] > 8), 1, 0)

agency_rate = df.groupby("agency_code")["lapsed"].mean()
df["agency_strength"] = 1 - df["agency_code"].map(agency_rate)

FEATURES = [
    "calls_12m", "complaints_12m", "billing_calls_90d", "closed_claims", "total_claims_paid",
    "tenure_yrs", "first_renewal", "premium_change", "premium_change_pct", "rate_per_1000",
    "market_gap", "deductible_to_premium", "discount_dollars", "wind_deductible_usd",
    "limit_per_sqft", "home_age", "roof_age", "bundle_count", "hands_off_billing",
    "affinity_member", "shopping_pressure", "agency_strength",
]

df[["offer_id"] + FEATURES + ["lapsed"]].to_csv("retention_model_input.csv", index=False)
print(f"{len(df):,} offers, {len(FEATURES)} features")
