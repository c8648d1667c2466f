#!/usr/bin/env python
"""Build the early-delinquency training table from the origination extract."""
import sys

import numpy as np
import pandas as pd

SRC = sys.argv[1] if len(sys.argv) > 1 else "data/originations.csv"
FICO_BINS = [300, 620, 680, 740, 851]
CONFORMING_LIMIT = 766_550

loans = pd.read_csv(SRC, parse_dates=["closing_date"], dtype={"zip_code": str})
loans = loans[loans["loan_amount"] > 0].drop_duplicates("loan_id").copy()
print(f"{len(loans):,} loans")

# collateral
loans["collateral_value"] = loans[["appraisal", "sale_price"]].min(axis=1)
loans["ltv"] = 100 * loans.loan_amount / loans.collateral_value
loans["cltv"] = 100 * (loans.loan_amount + loans.second_lien.fillna(0)) / loans.collateral_value
loans["needs_mi"] = (loans["ltv"] > 80).astype("int8")
loans["price_per_sqft"] = loans["sale_price"].div(loans["living_area"].replace(0, np.nan))
loans["home_age"] = (loans["closing_date"].dt.year - loans["year_built"]).clip(lower=0)
loans["jumbo"] = np.where(loans["loan_amount"] > CONFORMING_LIMIT, 1, 0)

# capacity
r = loans["note_rate"] / 100 / 12
loans["p_and_i"] = loans["loan_amount"] * r / (1 - (1 + r) ** -loans["term"])
loans["escrow"] = (loans["property_tax"] + loans["hazard_premium"]) / 12
loans["piti"] = loans["p_and_i"] + loans["escrow"]
loans["front_ratio"] = loans["piti"] / loans["borrower_income"]
loans["total_income"] = loans["borrower_income"] + loans["coborrower_income"].fillna(0)
loans["back_ratio"] = loans.eval("(piti + other_debts) / total_income")
loans["reserve_months"] = (loans["liquid_assets"] / loans["piti"]).clip(upper=60)

for col in ["loan_amount", "liquid_assets"]:
    loans[f"log_{col}"] = np.log1p(loans[col])

# credit and segment
loans["fico_band"] = pd.cut(loans["fico"], FICO_BINS, right=False, labels=False)
loans["investor"] = loans["occupancy"].eq("I").astype(int)
loans["layered_risk"] = 0
loans.loc[(loans["fico"] < 680) & (loans["cltv"] > 90), "layered_risk"] = 1

peer_keys = ["occupancy", "borrower_race"]
loans["income_vs_peers"] = loans["borrower_income"] / loans.groupby(peer_keys)["borrower_income"].transform("median")

loans["zip3"] = loans["zip_code"].str[:3]
servicer_stats = loans.groupby("servicer")["went_delinquent"].agg(["mean", "size"])
shrunk = (servicer_stats["mean"] * servicer_stats["size"] + 0.02 * 50) / (servicer_stats["size"] + 50)
loans["servicer_score"] = loans["servicer"].map(shrunk)
loans["appraisal_gap"] = loans["apprasial"] - loans["sale_price"]

loans.drop(columns=["borrower_race"]).to_parquet("out/mortgage_features.parquet", index=False)
