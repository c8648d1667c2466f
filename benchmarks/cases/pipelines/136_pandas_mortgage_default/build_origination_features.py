"""Origination PD model for fixed-rate first-lien mortgages.

Loans are scored at underwriting (uw_date). Label: sdq_36m.
Usage: python build_origination_features.py loans.parquet out.parquet
"""
import sys

import numpy as np
import pandas as pd

TARGET = "sdq_36m"
FICO_EDGES = [299, 619, 659, 699, 739, 779, 850]


def ratio(num, den):
    return num / den.replace(0, np.nan)


def level_payment(principal, annual_pct, n_months):
    r = annual_pct / 100 / 12
    return principal * r / (1 - (1 + r) ** -n_months)


def collateral(loans, X):
    value = loans[["appraised_value", "purchase_price"]].min(axis=1)
    X["ltv"] = loans["note_amount"] / value
    X["cltv"] = (loans["note_amount"] + loans["second_lien"].fillna(0)) / value
    X["appraisal_gap"] = ratio(loans["appraised_value"], loans["purchase_price"]) - 1
    X["value_per_sqft"] = ratio(value, loans["living_area"])
    X["property_age"] = loans["uw_date"].dt.year - loans["year_built"]
    X["local_hpi_growth"] = loans["hpi_uw"] / loans["hpi_year_before"] - 1
    X["indexed_ltv"] = loans["note_amount"] / (value * loans["hpi_latest"] / loans["hpi_uw"])
    X["investor"] = loans["occupancy"].eq("I").astype(int)


def capacity(loans, X):
    income = loans["borrower_income"] + loans["coborrower_income"].fillna(0)
    monthly_income = income / 12
    pi = level_payment(loans["note_amount"], loans["note_rate"], loans["term"])
    piti = pi + (loans["property_tax"] + loans["hazard_premium"]) / 12 + loans["hoa_dues"]

    X["log_income"] = np.log1p(income)
    X["loan_to_income"] = ratio(loans["note_amount"], income)
    X["front_dti"] = ratio(piti, monthly_income)
    X["back_dti"] = ratio(piti + loans["debt_payments"], monthly_income)
    X["residual_income"] = income - piti - loans["debt_payments"]
    X["payment_shock"] = ratio(piti, loans["current_housing_cost"])
    X["reserve_months"] = loans["liquid_assets"] / piti
    X["escrow_share"] = (loans["property_tax"] + loans["hazard_premium"]) / 12 / piti
    X["gift_share"] = ratio(loans["gift_funds"], loans["down_payment"])
    X["job_years"] = (loans["months_in_job"] / 12).clip(upper=20)

    haircut = np.where(loans["dob"] < loans["uw_date"] - pd.DateOffset(years=62), 0.75, 1.0)
    X["sustainable_income"] = income * haircut


def credit(loans, X):
    X["fico_band"] = pd.cut(loans["fico"], FICO_EDGES, labels=False)
    X["revolving_util"] = ratio(loans["revolving_balance"], loans["revolving_limit"])
    X["file_years"] = (loans["uw_date"] - loans["oldest_trade_date"]).dt.days / 365.25
    X["lates_per_trade"] = ratio(loans["lates_24m"], loans["trade_count"])
    X["inquiries_capped"] = loans["inquiries_6m"].clip(upper=8)
    X["rate_spread"] = loans["note_rate"] - loans["market_rate"]
    X["rate_over_treasury"] = loans["note_rate"] - loans["ust10"]


def sourcing(loans, X):
    X["third_party"] = loans["channel"].isin(["BROKER", "CORRESPONDENT"]).astype(int)
    X["days_in_process"] = (loans["uw_date"] - loans["application_date"]).dt.days

    by_office = loans.groupby("office_id")[TARGET]
    X["office_tier"] = pd.cut(by_office.transform("mean"), [-1, 0.01, 0.03, 1], labels=False)


def build(loans):
    X = pd.DataFrame(index=loans.index)
    collateral(loans, X)
    capacity(loans, X)
    credit(loans, X)
    sourcing(loans, X)
    return X


if __name__ == "__main__":
    loans = pd.read_parquet(sys.argv[1]).set_index("loan_id")
    build(loans).join(loans[TARGET]).to_parquet(sys.argv[2])
