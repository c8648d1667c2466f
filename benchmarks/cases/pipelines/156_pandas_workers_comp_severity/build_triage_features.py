"""Workers' compensation triage: predict ultimate claim cost 30 days after first report."""
import argparse
from pathlib import Path

import numpy as np
import pandas as pd

TARGET = "ultimate_cost"
TRIAGE_DAYS = 30
SOFT_TISSUE = {"STRAIN", "SPRAIN", "CONTUSION"}
LANGUAGE_WEIGHT = {"EN": 0.0, "ES": 1.0}


def add_timing(df):
    df["report_lag_days"] = (df["report_date"] - df["injury_date"]).dt.days
    df["monday_injury"] = (df["injury_date"].dt.dayofweek == 0).astype(int)
    df["tenure_years"] = (df["injury_date"] - df["hire_date"]).dt.days / 365.25
    df["new_hire"] = (df["tenure_years"] < 0.25).astype(int)
    df["shift_elapsed_share"] = df["minutes_into_shift"] / (df["shift_length"] * 60)
    days_off = (df["return_to_work_date"] - df["injury_date"]).dt.days
    df["lost_weeks"] = days_off.fillna(0) / 7
    return df


def add_wages(df):
    df["weekly_wage"] = df["hourly_rate"] * df["weekly_hours"]
    df["weekly_benefit"] = np.minimum(df["weekly_wage"] * 2 / 3, df["state_max_benefit"])
    df["replacement_ratio"] = df["weekly_benefit"] / df["weekly_wage"]
    df["wage_vs_county"] = df["weekly_wage"] / df["county_mean_wage"]
    df["part_time"] = (df["weekly_hours"] < 35).astype(int)
    return df


def add_injury(df):
    df["soft_tissue"] = df["nature_of_injury"].isin(SOFT_TISSUE).astype(int)
    df["back_or_neck"] = df["body_part"].str.contains("BACK|NECK", na=False).astype(int)
    df["early_attorney"] = (df["attorney_notice_date"] <= df["triage_date"]).astype(int)
    df["handling_complexity"] = (
        df["early_attorney"]
        + df["claimant_language"].map(LANGUAGE_WEIGHT).fillna(1.0)
        + df["claimant_born_abroad"]
    )
    df["log_initial_reserve"] = np.log1p(df["initial_reserve"])
    return df


def add_medical(df, bills):
    b = bills.merge(df[["claim_id", "triage_date"]], on="claim_id")
    early = b[b["received_date"] <= b["triage_date"]]

    per_claim = early.groupby("claim_id").agg(
        medical_billed=("billed_amount", "sum"),
        provider_count=("provider_id", "nunique"),
    )
    df = df.merge(per_claim, on="claim_id", how="left")
    df[["medical_billed", "provider_count"]] = df[["medical_billed", "provider_count"]].fillna(0)

    opioid = early.loc[early["service_type"] == "OPIOID_RX", "claim_id"]
    df["opioid_prescribed"] = df["claim_id"].isin(opioid).astype(int)
    therapy = b[b["service_type"] == "PT"].groupby("claim_id").size()
    df["therapy_sessions"] = df["claim_id"].map(therapy).fillna(0)
    df["billed_to_reserve"] = df["medical_billed"] / df["initial_reserve"].replace(0, np.nan)
    return df


def add_employer(df):
    df["payroll_per_head"] = df["employer_payroll"] / df["employer_headcount"]
    df["employer_incident_rate"] = df["prior_year_recordables"] * 200_000 / df["prior_year_hours"]
    df["debit_mod"] = (df["experience_mod"] > 1).astype(int)
    df["class_severity"] = df.groupby("class_code")[TARGET].transform("median")
    df["reserve_vs_class"] = df["initial_reserve"] / df["class_severity"]
    return df


FEATURES = [
    "report_lag_days", "monday_injury", "tenure_years", "new_hire", "shift_elapsed_share", "lost_weeks",
    "weekly_wage", "weekly_benefit", "replacement_ratio", "wage_vs_county", "part_time",
    "soft_tissue", "back_or_neck", "early_attorney", "handling_complexity", "log_initial_reserve",
    "medical_billed", "provider_count", "opioid_prescribed", "therapy_sessions", "billed_to_reserve",
    "payroll_per_head", "employer_incident_rate", "debit_mod", "class_severity", "reserve_vs_class",
]


def main(data_dir):
    claims = pd.read_parquet(data_dir / "closed_claims.parquet")
    bills = pd.read_parquet(data_dir / "medical_bills.parquet")
    claims["triage_date"] = claims["report_date"] + pd.Timedelta(days=TRIAGE_DAYS)

    out = (
        claims.pipe(add_timing)
        .pipe(add_wages)
        .pipe(add_injury)
        .pipe(add_medical, bills)
        .pipe(add_employer)
    )
    out[["claim_id", *FEATURES, TARGET]].to_parquet(data_dir / "triage_features.parquet")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--data-dir", type=Path, default=Path("data"))
    main(parser.parse_args().data_dir)
