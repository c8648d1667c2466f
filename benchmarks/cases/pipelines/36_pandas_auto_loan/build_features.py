"""Application-time features for the indirect auto loan scorecard.

usage: python build_features.py applications.csv features.parquet
"""
import sys

import numpy as np
import pandas as pd

TARGET = "bad_18m"
DATE_COLS = ["app_date", "oldest_trade_date", "dealer_signed_date"]
PROFILE_POINTS = {"citizen_by_birth": 0, "naturalized": 1, "foreign_national": 2}


def div(a, b):
    return a / b.replace(0, np.nan)


def level_payment(principal, apr_pct, months):
    r = apr_pct / 100 / 12
    return (principal * r / (1 - (1 + r) ** -months)).where(r > 0, principal / months)


def deal_structure(df):
    out = pd.DataFrame(index=df.index)
    net_trade = df["trade_in_value"] - df["trade_in_payoff"]
    out["ltv"] = div(df["amount_financed"], df["book_value"])
    out["cash_down_pct"] = 100 * div(df["cash_down"], df["sale_price"])
    out["negative_equity"] = (-net_trade).clip(lower=0)
    out["price_over_book"] = div(df["sale_price"], df["book_value"]) - 1
    out["backend_share"] = div(df["gap_premium"] + df["service_contract"], df["amount_financed"])
    out["long_term"] = (df["term_months"] > 72).astype(int)
    return out


def collateral(df):
    out = pd.DataFrame(index=df.index)
    years = (df["app_date"].dt.year - df["model_year"]).clip(lower=0)
    out["vehicle_years"] = years
    out["miles_per_year"] = df["odometer"] / years.clip(lower=1)
    out["vehicle_years_at_maturity"] = years + df["term_months"] / 12
    out["months_uncovered"] = (df["term_months"] - df["warranty_remaining"]).clip(lower=0)
    return out


def capacity(df):
    out = pd.DataFrame(index=df.index)
    payment = level_payment(df["amount_financed"], df["requested_apr"], df["term_months"])
    monthly_income = df["gross_income"] / 12
    outgoings = df["housing_cost"] + df["debt_payments"]
    out["monthly_payment"] = payment
    out["pti"] = div(payment, monthly_income)
    out["dti"] = div(outgoings + payment, monthly_income)
    out["residual_income"] = df["gross_income"] - outgoings - payment
    out["loan_to_income"] = div(df["amount_financed"], df["gross_income"])
    out["reserve_months"] = div(df["liquid_assets"], outgoings + payment)
    out["job_years"] = (df["months_employed"] / 12).clip(upper=20)
    return out


def credit_file(df):
    out = pd.DataFrame(index=df.index)
    thin = (df["open_trades"] < 3).astype(int)
    out["file_years"] = (df["app_date"] - df["oldest_trade_date"]).dt.days / 365.25
    out["thin_file"] = thin
    out["revolving_util"] = div(df["revolving_balance"], df["revolving_limit"]).clip(0, 1.5)
    out["delinquencies_per_trade"] = div(df["delinq_24m"], df["open_trades"])
    out["log_inquiries"] = np.log1p(df["inquiries_6m"])
    out["best_score"] = df[["bureau_score", "coapp_score"]].max(axis=1)
    out["has_coapplicant"] = df["has_coapp"].eq("Y").astype(int)
    out["verification_points"] = 2 * thin + df["origin_group"].map(PROFILE_POINTS).fillna(0)
    return out


def dealer(df, prior_weight=25):
    out = pd.DataFrame(index=df.index)
    g = df.groupby("dealer_id")
    out["dealer_years"] = (df["app_date"] - df["dealer_signed_date"]).dt.days / 365.25
    out["dealer_prior_deals"] = g["app_date"].rank(method="min") - 1
    total, n = g[TARGET].transform("sum"), g[TARGET].transform("count")
    out["dealer_grade"] = (total + prior_weight * df[TARGET].mean()) / (n + prior_weight)
    out["dealer_proximity"] = (df["applicant_zip"] - df["dealer_zip"]).abs()
    out["autopay"] = df["autopay_status"].eq("ACTIVE").astype(int)
    return out


def build(df):
    blocks = [step(df) for step in (deal_structure, collateral, capacity, credit_file, dealer)]
    return pd.concat([df[["app_id"]], *blocks, df[[TARGET]]], axis=1)


if __name__ == "__main__":
    apps = pd.read_csv(sys.argv[1], parse_dates=DATE_COLS)
    build(apps).to_parquet(sys.argv[2], index=False)
