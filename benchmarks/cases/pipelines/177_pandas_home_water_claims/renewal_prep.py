# escape-of-water frequency model, home book
# one row per policy term, priced on renewal_date
import numpy as np
import pandas as pd

SQFT_TO_M2 = 0.092903
PIPE_LIFE = {"copper": 50, "pex": 40, "galvanised": 35, "polybutylene": 20}  # years

pol = pd.read_csv("policy_terms.csv", parse_dates=["renewal_date", "first_inception"])
pol = pol.sort_values(["policy_no", "renewal_date"]).reset_index(drop=True)

yr = pol.renewal_date.dt.year
area = pol.floor_area * SQFT_TO_M2
by_policy = pol.groupby("policy_no")

X = pd.DataFrame(index=pol.index)

# building
X["bldg_age"] = yr - pol.year_built
X["plumb_age"] = yr - pol.year_replumbed.fillna(pol.year_built)
X["plumb_life_used"] = X.plumb_age / pol.pipe_material.map(PIPE_LIFE)
X["heater_old"] = np.where(pol.heater_age / 12 > 10, 1, 0)
X["wet_rooms"] = pol.bathrooms + pol.kitchens + pol.utility_rooms
X["wet_rooms_per_100m2"] = 100 * X.wet_rooms / area
X["bsmt_share"] = pol.basement_area / pol.floor_area
X["occ_per_bath"] = pol.occupants / pol.bathrooms.clip(lower=1)
X["protection"] = pol.leak_sensor + pol.auto_shutoff

# cover
X = X.assign(
    log_si=np.log(pol.building_si),
    si_per_m2=pol.building_si / area,
    contents_share=pol.contents_si / (pol.contents_si + pol.building_si),
    ded_pct=100 * pol.deductible / pol.building_si,
    net_cover=pol.building_si + pol.contents_si - pol.deductible,
    tenure_yrs=(pol.renewal_date - pol.first_inception).dt.days / 365.25,
    si_growth=pol.building_si / by_policy.building_si.shift(1) - 1,
)

# environment
X["freeze_x_vacant"] = (pol.frost_days / 365) * (pol.vacant_days / 365)
X["high_pressure"] = (pol.mains_pressure > 80).astype(int)
X["very_hard_water"] = (pol.water_hardness > 180).astype(int)
X["location_idx"] = (pol.postal_code + pol.frost_days) / 1000

# experience
X["claims_per_yr"] = pol.prior_claims_5y / 5
X["avg_prior_cost"] = (pol.prior_paid_5y / pol.prior_claims_5y.replace(0, np.nan)).fillna(0)
X["claim_propensity"] = by_policy.water_claim.transform(lambda s: s.expanding().mean())
X["prem_change"] = by_policy.expiring_premium.shift(-1) / pol.expiring_premium - 1
X["rate_per_mille"] = 1000 * pol.expiring_premium / pol.building_si

# household
X["is_let"] = pol.occupancy.eq("tenant").astype(int)
upkeep = 2 - pol.has_service_plan - pol.inspected_2y
X["upkeep_gap"] = upkeep
X["response_delay"] = (pol.vacant_days > 60).astype(int) + pol.disability_flag
X["unattended_risk"] = X.response_delay * (1 - pol.auto_shutoff)
X["storeys_capped"] = pol.storeys.clip(upper=4)

X.join(pol["water_claim"]).to_parquet("eow_train.parquet")
