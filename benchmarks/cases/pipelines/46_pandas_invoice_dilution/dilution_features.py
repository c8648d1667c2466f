"""Receivables finance: will a purchased invoice be diluted by credit notes or short payment?

Invoices are scored at the moment the client uploads them.
"""
import numpy as np
import pandas as pd

inv = pd.read_csv(
    "data/invoices.csv",
    parse_dates=["uploaded_at", "invoice_date", "due_date", "delivery_date", "settled_date"],
)
clients = pd.read_csv("data/clients.csv", parse_dates=["facility_start"])

df = inv.merge(clients, on="client_id", how="left", validate="m:1")
df = df.sort_values("uploaded_at").reset_index(drop=True)

# size
df["amount_eur"] = df["face_value"] * df["fx_to_eur"]
df["log_amount"] = np.log1p(df["amount_eur"])
df["limit_usage"] = df["face_value"] / df["debtor_limit"]
df["share_of_monthly_sales"] = df["amount_eur"] / (df["annual_turnover"] * 1000 / 12)
df["avg_line_eur"] = df["amount_eur"] / df["line_count"]
df["freight_share"] = df["freight_charge"] / df["face_value"]
df["over_po"] = df["face_value"] / df["po_value"] - 1
df["foreign_currency"] = (df["currency"] != "EUR").astype(int)

# terms and paperwork
df["terms_days"] = (df["due_date"] - df["invoice_date"]).dt.days
df["terms_stretch"] = df["terms_days"] - df["standard_terms"]
df["upload_lag_days"] = (df["uploaded_at"] - df["invoice_date"]).dt.days
df["billed_before_delivery"] = (df["invoice_date"] < df["delivery_date"]).astype(int)
df["quarter_end_invoice"] = (
    (df["invoice_date"].dt.month % 3 == 0) & (df["invoice_date"].dt.day >= 25)
).astype(int)
df["missing_docs"] = df["po_value"].isna().astype(int) + (1 - df["has_pod"])
df["discount_on_offer_eur"] = df["amount_eur"] * df["early_pay_discount"] / 100

# client
df["facility_months"] = (df["uploaded_at"] - df["facility_start"]).dt.days / 30.44
df["sale_or_return"] = df["contract_basis"].eq("SOR").astype(int)
df["sector_distance"] = (df["client_nace"] - df["debtor_nace"]).abs()

# trading relationship
pair = df.groupby(["client_id", "debtor_id"])
df["pair_invoice_count"] = pair.cumcount()
df["days_since_pair_invoice"] = pair["uploaded_at"].diff().dt.total_seconds() / 86400
df["amount_vs_usual"] = df["amount_eur"] / pair["amount_eur"].transform(
    lambda s: s.shift().rolling(10, min_periods=3).median()
)
df["debtor_concentration"] = pair["amount_eur"].cumsum() / df.groupby("client_id")["amount_eur"].cumsum()

late = (df["settled_date"] - df["due_date"]).dt.days
df["debtor_days_beyond_terms"] = late.groupby(df["debtor_id"]).transform("mean")

by_client = df.groupby("client_id")["diluted"]
df["client_quality"] = 1 - (by_client.cumsum() + 1) / (by_client.cumcount() + 11)

raw = set(inv.columns) | set(clients.columns)
features = [c for c in df.columns if c not in raw]
df[["invoice_id", *features, "diluted"]].replace([np.inf, -np.inf], np.nan).to_csv(
    "dilution_train.csv", index=False
)
