"""Monthly behavioural scorecard inputs, scored at statement close."""
import numpy as np
import pandas as pd

stmts = pd.read_csv("data/statements.csv", parse_dates=["statement_date"])
accounts = pd.read_csv("data/accounts.csv", parse_dates=["opened_on"])
df = stmts.merge(accounts, on="account_id", how="left", validate="m:1")
df = df.sort_values(["account_id", "statement_date"]).reset_index(drop=True)
by_acct = df.groupby("account_id")
limit = df["credit_limit"].replace(0, np.nan)

# Exposure
df["utilisation"] = df["closing_balance"] / limit
df["open_to_buy"] = (df["credit_limit"] - df["closing_balance"]).clip(lower=0)
df["limit_to_income"] = df["credit_limit"] / df["stated_income"]
df["months_on_book"] = (df["statement_date"] - df["opened_on"]).dt.days / 30.44
df["est_interest"] = df["closing_balance"] * df["purchase_apr"] / 100 / 12
df["debt_service_ratio"] = (df["min_due"] + df["housing_cost"]) / (df["stated_income"] / 12)

# Spend
df["avg_ticket"] = df["purchases"] / df["n_purchases"].replace(0, np.nan)
df["cash_share"] = df["cash_advances"] / (df["cash_advances"] + df["purchases"])
df["net_new_debt"] = df["purchases"] + df["cash_advances"] + df["fees_billed"] - df["payments"]
df["spend_avg_3m"] = by_acct["purchases"].transform(lambda s: s.rolling(3, min_periods=1).mean())
df["balance_change"] = by_acct["closing_balance"].diff()

# Repayment
df["payment_ratio"] = df["payments"] / by_acct["closing_balance"].shift(1).replace(0, np.nan)
df["worst_dpd"] = by_acct["days_past_due"].transform("max")
df["late_cycles_6m"] = by_acct["days_past_due"].transform(lambda s: s.gt(0).rolling(6, min_periods=1).sum())
df["bureau_drift"] = df["bureau_score"] - by_acct["bureau_score"].shift(3)

# Profile
df["log_income"] = np.log1p(df["stated_income"])
df["stability_points"] = df["years_at_address"].clip(upper=10) + 3 * df["civil_status"].isin(["M", "P"])
df["on_autopay"] = df["autopay_mode"].ne("none").astype(int)

features = [c for c in df.columns if c not in stmts.columns and c not in accounts.columns]
df[["account_id", "statement_date", *features, "default_12m"]].to_parquet("out/cards.parquet")
