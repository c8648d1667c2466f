# escape-of-water frequency model, data prep
# one row per policy year, priced at term_start
import numpy as np
import pandas as pd

df = pd.read_csv("extracts/policy_terms.csv", parse_dates=["term_start", "customer_since", "boiler_serviced"])
clm = pd.read_csv("extracts/claims.csv", parse_dates=["notified_date"])
geo = pd.read_csv("extracts/postcode_factors.csv")

df = df.merge(geo, on="postcode_sector", how="left")
df = df.sort_values(["policy_no", "term_start"]).reset_index(drop=True)

PIPE_RISK = {"copper": 1, "pex": 1, "galvanised": 3, "lead": 3, "polybutylene": 4}
SEGMENTS = {"Mr": 0, "Mrs": 1, "Ms": 1, "Miss": 1}
SQFT_TO_M2 = 0.092903

# --- building
yr = df.term_start.dt.year
df["building_age"] = yr - df.year_built
df["plumbing_age"] = yr - df.year_replumbed.fillna(df.year_built)
df["pipe_risk"] = df.pipe_material.map(PIPE_RISK).fillna(2)
df["pipe_wear"] = df.pipe_risk * np.log1p(df.plumbing_age)
df["wet_rooms"] = df.bathrooms + df.kitchens + df.utility_rooms
df["floor_m2"] = df.floor_area * SQFT_TO_M2
df["wet_room_density"] = 100 * df.wet_rooms / df.floor_m2
df["total_area"] = df.floor_area + df.extension_area.fillna(0)
df["is_flat"] = df.property_type.eq("flat").astype(int)
df["floors_above"] = np.where(df.is_flat == 1, df.block_storeys - 1 - df.flat_level, 0)
df["months_since_service"] = (df.term_start - df.boiler_serviced).dt.days / 30.44
df["has_leak_sensor"] = df.leak_device.ne("none").astype(int)

# --- cover
df["rebuild_per_m2"] = df.buildings_si / df.floor_m2
df["log_total_si"] = np.log1p(df.buildings_si + df.contents_si)
df["contents_share"] = df.eval("contents_si / (buildings_si + contents_si)")
df["eow_excess_total"] = df.eow_excess + df.voluntary_excess
df["rate_on_si"] = 1000 * df.expiring_premium / (df.buildings_si + df.contents_si)

# --- household
df["tenure_years"] = (df.term_start - df.customer_since).dt.days / 365.25
df["occupants_per_bathroom"] = df.occupants / df.bathrooms.clip(lower=1)
df["vacancy_share"] = df.days_unoccupied / 365
df["proposer_segment"] = df.salutation.map(SEGMENTS).fillna(-1)

# --- location
df["hard_water"] = (df.water_hardness > 200).astype(int)
df["freeze_exposure"] = df.frost_days * df.vacancy_share
df["high_mains_pressure"] = (df.mains_pressure > 5).astype(int)
df["location_score"] = df.area_code * df.water_hardness / 100

# --- claims experience
h = df[["term_id", "policy_no", "term_start"]].merge(clm, on="policy_no")
h["days_ago"] = (h.term_start - h.notified_date).dt.days
past = h[h.days_ago.between(1, 5 * 365)]
water = past[past.peril == "EOW"]

df["claims_5y"] = df.term_id.map(past.groupby("term_id").size()).fillna(0)
df["water_claims_5y"] = df.term_id.map(water.groupby("term_id").size()).fillna(0)
df["years_since_water_claim"] = df.term_id.map(water.groupby("term_id").days_ago.min()) / 365.25
df["claims_last_year"] = df.term_id.map(h[h.days_ago <= 365].groupby("term_id").size()).fillna(0)
df["claim_momentum"] = df.claims_last_year - df.claims_5y / 5

g = df.groupby("broker_id")["eow_claim"]
df["broker_factor"] = (g.transform("sum") + 50 * df["eow_claim"].mean()) / (g.transform("size") + 50)

FEATURES = [
    "building_age", "plumbing_age", "pipe_risk", "pipe_wear", "wet_rooms", "floor_m2",
    "wet_room_density", "total_area", "is_flat", "floors_above", "months_since_service",
    "has_leak_sensor", "rebuild_per_m2", "log_total_si", "contents_share", "eow_excess_total",
    "rate_on_si", "tenure_years", "occupants_per_bathroom", "vacancy_share", "proposer_segment",
    "hard_water", "freeze_exposure", "high_mains_pressure", "location_score", "claims_5y",
    "water_claims_5y", "years_since_water_claim", "claims_last_year", "claim_momentum",
    "broker_factor",
]
df[["term_id"] + FEATURES + ["eow_claim"]].to_csv("model_input/eow.csv", index=False)
