"""Outpatient no-show model. Scores are made at 06:00 on the day before the visit
and decide which slots get double-booked."""
import numpy as np
import pandas as pd

df = pd.read_csv(
    "data/appointments.csv",
    parse_dates=["booked_at", "appt_start", "registered_on", "referral_date", "checkin_at"],
)
df = df.sort_values(["patient_id", "appt_start"]).reset_index(drop=True)
score_time = df["appt_start"].dt.normalize() - pd.Timedelta(hours=18)
df = df[df["booked_at"] < score_time].copy()
df["score_time"] = score_time

# booking
df["lead_days"] = (df["appt_start"] - df["booked_at"]).dt.total_seconds() / 86400
df["log_lead"] = np.log1p(df["lead_days"])
df["referral_wait_weeks"] = (df["appt_start"] - df["referral_date"]).dt.days / 7
df["years_registered"] = (df["score_time"] - df["registered_on"]).dt.days / 365.25
df["self_booked"] = df["booking_channel"].isin(["portal", "app"]).astype(int)
df["moved_twice"] = (df["reschedule_count"] >= 2).astype(int)

# slot
hour = df["appt_start"].dt.hour + df["appt_start"].dt.minute / 60
df["hour_sin"] = np.sin(2 * np.pi * hour / 24)
df["hour_cos"] = np.cos(2 * np.pi * hour / 24)
df["mon_or_fri"] = df["appt_start"].dt.dayofweek.isin([0, 4]).astype(int)
df["is_video"] = (df["visit_mode"] == "video").astype(int)
df["arrival_margin"] = ((df["appt_start"] - df["checkin_at"]).dt.total_seconds() / 60).fillna(0)

# getting there
in_person = 1 - df["is_video"]
df["trip_km"] = df["distance"] * 1.609344 * in_person
df["time_commitment"] = 2 * df["travel_time"] * in_person + df["slot_length"]
df["zone_gap"] = (df["home_zip"] - df["clinic_zip"]).abs()
df["wet_trip"] = (df["forecast_rain"] > 5).astype(int) * in_person
df["freezing"] = (df["forecast_low"] <= 32).astype(int)

# cost and contact
df["amount_owed_at_visit"] = df["copay"] + df["open_balance"]
df["contact_routes"] = df[["has_mobile", "has_email", "portal_active"]].sum(axis=1)
outreach = {"WH": 0, "AS": 0, "BL": 2, "HI": 2, "AI": 2, "OT": 1}
df["outreach_tier"] = df["re_group"].map(outreach).fillna(1)

# history
visits = df[["patient_id", "appt_start"]].rename(columns={"appt_start": "prev_start"})
visits["seen"] = visits.groupby("patient_id").cumcount() + 1
df = pd.merge_asof(
    df.sort_values("score_time"),
    visits.sort_values(["prev_start", "seen"]),
    left_on="score_time",
    right_on="prev_start",
    by="patient_id",
    allow_exact_matches=False,
)
df["earlier_bookings"] = df["seen"].fillna(0)
df["days_since_last_slot"] = (df["appt_start"] - df["prev_start"]).dt.days
df["reliability"] = 1 - df.groupby("patient_id")["no_show"].transform(
    lambda s: s.rolling(5, min_periods=1).mean()
)

FEATURES = [
    "lead_days", "log_lead", "referral_wait_weeks", "years_registered", "self_booked",
    "moved_twice", "hour_sin", "hour_cos", "mon_or_fri", "is_video", "arrival_margin",
    "trip_km", "time_commitment", "zone_gap", "wet_trip", "freezing",
    "amount_owed_at_visit", "contact_routes", "outreach_tier", "earlier_bookings",
    "days_since_last_slot", "reliability",
]
df[["appt_id", *FEATURES, "no_show"]].to_parquet("data/no_show_train.parquet", index=False)
