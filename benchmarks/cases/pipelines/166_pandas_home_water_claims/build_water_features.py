"""Homeowners non-weather water peril: features as of the term's effective date."""
import numpy as np
import pandas as pd

TARGET = "water_claim"
PIPE_LIFE_YEARS = {"copper": 60, "pex": 45, "cpvc": 40, "galvanized": 35, "polybutylene": 20}

df = pd.read_csv("data/policy_terms.csv", parse_dates=["effective_date", "customer_since", "heater_installed"])
losses = pd.read_csv("data/loss_history.csv", parse_dates=["reported_date"])
inspections = pd.read_csv("data/inspections.csv", parse_dates=["inspection_date"])

# ---- dwelling
term_year = df.effective_date.dt.year
df["home_age"] = term_year - df.year_built
df["plumbing_age"] = term_year - df.repipe_year.fillna(df.year_built)
df["pipe_life_used"] = df.plumbing_age / df.pipe_material.map(PIPE_LIFE_YEARS)
df["heater_age"] = (df.effective_date - df.heater_installed).dt.days / 365.25
df["heater_past_warranty"] = (df.heater_age > df.heater_warranty).astype(int)
df["wet_rooms"] = df.full_baths + df.half_baths + df.kitchens
df["wet_rooms_per_1000sf"] = 1000 * df.wet_rooms / df.living_area
df["basement_share"] = df.finished_basement_area / df.living_area
df["multi_storey"] = (df.storeys > 1).astype(int)
df["unprotected_old_pipes"] = ((df.plumbing_age > 30) & (df.auto_shutoff == 0)).astype(int)

# ---- cover and household
df["cover_per_sf"] = df.coverage_a / df.living_area
df["insurance_to_value"] = df.coverage_a / df.replacement_cost
df["deductible_pct"] = 100 * df.deductible / df.coverage_a
df["tenure_years"] = (df.effective_date - df.customer_since).dt.days / 365.25
df["occupants_per_bath"] = df.occupants / (df.full_baths + 0.5 * df.half_baths)
df["vacant_share"] = df.weeks_unoccupied / 52
df["community_segment"] = df.religion.fillna("none").astype("category").cat.codes

# ---- location
df["freeze_exposure"] = df.freeze_days * df.vacant_share
df["hard_water"] = (df.water_hardness > 180).astype(int)
df["location_score"] = df.zip_code / 1000 + df.freeze_days

prior, k = df[TARGET].mean(), 50
by_county = df.groupby("county")[TARGET].agg(["sum", "count"])
df["county_relativity"] = df.county.map((by_county["sum"] + k * prior) / (by_county["count"] + k)) / prior
df["pipe_county_score"] = df.pipe_life_used * df.county_relativity

# ---- loss history
h = df[["term_id", "property_id", "effective_date"]].merge(losses, on="property_id")
h["days_back"] = (h.effective_date - h.reported_date).dt.days
h = h[h.days_back.between(1, 5 * 365)]
water = h[h.peril == "water"].groupby("term_id")
df["losses_5y"] = df.term_id.map(h.groupby("term_id").size()).fillna(0)
df["water_losses_5y"] = df.term_id.map(water.size()).fillna(0)
df["log_water_estimate_5y"] = np.log1p(df.term_id.map(water.first_estimate.sum()).fillna(0))
df["days_since_water_loss"] = df.term_id.map(water.days_back.min()).fillna(5 * 365)

# ---- inspections
df = pd.merge_asof(
    df.sort_values("effective_date"),
    inspections.sort_values("inspection_date"),
    left_on="effective_date",
    right_on="inspection_date",
    by="property_id",
    direction="nearest",
)
df["moisture_reading"] = df.subfloor_moisture.clip(upper=40)

FEATURES = [
    "home_age", "plumbing_age", "pipe_life_used", "heater_age", "heater_past_warranty", "wet_rooms",
    "wet_rooms_per_1000sf", "basement_share", "multi_storey", "unprotected_old_pipes", "cover_per_sf",
    "insurance_to_value", "deductible_pct", "tenure_years", "occupants_per_bath", "vacant_share",
    "community_segment", "freeze_exposure", "hard_water", "location_score", "county_relativity",
    "pipe_county_score", "losses_5y", "water_losses_5y", "log_water_estimate_5y", "days_since_water_loss",
    "moisture_reading",
]
df[["term_id", *FEATURES, TARGET]].to_parquet("water_features.parquet", index=False)
