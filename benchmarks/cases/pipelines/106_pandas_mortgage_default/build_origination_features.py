"""Origination PD model for first-lien fixed-rate purchase mortgages.

Loans are scored on decision_date. The label is default_24m.

usage: python build_origination_features.py loans.csv out.parquet
"""
import sys

import numpy as np
import pandas as pd

DATE_COLS = ["decision_date", "first_credit_date", "job_start_date", "applicant_dob"]


def level_payment(principal, annual_rate_pct, n_months):
    r = annual_rate_pct / 1200
    return principal * r / (1 - (1 + r) ** -n_months)


def years_between(start, end):
    return (end - start).dt.days / 365.25


def collateral(df, out):
    value = df[["purchase_price", "appraised_value"]].min(axis=1)
    out["ltv"] = df["loan_amount"] / value
    out["cltv"] = (df["loan_amount"] + df["second_lien"].fillna(0)) / value
    out["high_ltv"] = (out["ltv"] > 0.8).astype(int)
    out["appraisal_gap"] = df["appraised_value"] / df["purchase_price"] - 1
    out["price_per_sqft"] = df["purchase_price"] / df["living_area"]
    out["equity_cushion"] = 1 - df["loan_amount"] / df["avm_value"]
    out["investor"] = df["occupancy"].eq("investment").astype(int)


def capacity(df, out):
    annual_income = df["base_income"] + df["other_income"].fillna(0)
    monthly_income = annual_income / 12
    escrow = (df["property_tax"] + df["hazard_premium"]) / 12
    pi = level_payment(df["loan_amount"], df["note_rate"], df["term"])
    housing = pi + escrow + df["hoa_dues"].fillna(0)

    out["housing_payment"] = housing
    out["front_dti"] = housing / monthly_income
    out["back_dti"] = (housing + df["other_debt_payments"]) / monthly_income
    out["loan_to_income"] = df["loan_amount"] / annual_income
    out["residual_income"] = annual_income - housing - df["other_debt_payments"]
    out["payment_shock"] = housing / df["current_rent"].replace(0, np.nan)
    out["reserve_months"] = df["liquid_assets"] / housing
    out["other_income_share"] = df["other_income"].fillna(0) / annual_income
    out["job_years"] = years_between(df["job_start_date"], df["decision_date"])

    stressed = level_payment(df["loan_amount"], df["note_rate"] + 2, df["term"])
    out["stressed_pi_to_income"] = stressed / monthly_income

    maturity = df["decision_date"] + pd.to_timedelta(df["term"] * 30, unit="D")
    out["income_horizon_flag"] = (years_between(df["applicant_dob"], maturity) > 70).astype(int)


def credit(df, out):
    out["min_fico"] = df[["fico_primary", "fico_coborrower"]].min(axis=1)
    out["file_years"] = years_between(df["first_credit_date"], df["decision_date"])
    out["revolving_util"] = df["revolving_balance"] / df["revolving_limit"].replace(0, np.nan)
    out["late_payments_24m"] = df["late_30"] + df["late_60plus"]
    out["inquiries_capped"] = df["inquiries"].clip(upper=6)
    out["debt_load"] = df["revolving_balance"] + df["open_trades"] + df["installment_balance"]


def pricing(df, out):
    out["rate_spread"] = df["note_rate"] - df["survey_rate"]
    out["net_coupon"] = df["note_rate"] - df["guarantee_fee"]
    out["points_cost"] = df["discount_points"] / 100 * df["loan_amount"]
    out["term_years"] = df["term"] / 12
    out["broker_channel"] = df["channel"].eq("broker").astype(int)
    out["branch_quality"] = 1 - df.groupby("branch_id")["default_24m"].transform("mean")


def build(df):
    out = pd.DataFrame(index=df.index)
    for step in (collateral, capacity, credit, pricing):
        step(df, out)
    return out.replace([np.inf, -np.inf], np.nan)


if __name__ == "__main__":
    loans = pd.read_csv(sys.argv[1], parse_dates=DATE_COLS, index_col="loan_id")
    build(loans).join(loans["default_24m"]).to_parquet(sys.argv[2])
