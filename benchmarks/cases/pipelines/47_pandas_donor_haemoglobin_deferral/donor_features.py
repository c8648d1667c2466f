"""Low-haemoglobin deferral among returning whole blood donors.

One row per attended visit. The score is needed when the appointment is booked,
so that donors likely to be turned away can be offered a later slot.
"""
from __future__ import annotations

import argparse

import numpy as np
import pandas as pd

IRON_MG_PER_G_HB = 3.4
DATES = ["booked_on", "appointment_at", "registered_on", "last_donation_on", "ferritin_on"]


def days(later: pd.Series, earlier: pd.Series) -> pd.Series:
    return (later - earlier).dt.days


def haemoglobin(v: pd.DataFrame) -> dict[str, pd.Series]:
    history = v[["hb_prev1", "hb_prev2", "hb_prev3"]]
    return {
        "hb_recent_mean": history.mean(axis=1),
        "hb_recent_min": history.min(axis=1),
        "hb_recent_sd": history.std(axis=1),
        "hb_last_change": v.hb_prev1 - v.hb_prev2,
        "hb_vs_baseline": v.hb_prev1 - v.hb_enrolment,
        "hb_trend": (v.hb_screen - v.hb_prev2) / 2,
    }


def iron(v: pd.DataFrame) -> dict[str, pd.Series]:
    loss_mg = v.last_volume_ml / 100 * v.hb_prev1 * IRON_MG_PER_G_HB
    return {
        "log_ferritin": np.log1p(v.ferritin),
        "low_ferritin": v.ferritin.lt(30).astype(float).where(v.ferritin.notna()),
        "ferritin_staleness_days": days(v.booked_on, v.ferritin_on),
        "iron_loss_mg": loss_mg,
        "iron_loss_per_kg": loss_mg / v.weight,
        "weekly_supplement_mg": v.iron_dose_mg * v.iron_days_per_week,
        "low_iron_diet": (v.red_meat_meals.eq(0) | v.religion.isin(["Hindu", "Jain", "Buddhist"])).astype(int),
    }


def habits(v: pd.DataFrame) -> dict[str, pd.Series]:
    tenure = days(v.booked_on, v.registered_on) / 365.25
    return {
        "recovery_days": days(v.appointment_at, v.last_donation_on),
        "tenure_years": tenure,
        "donations_per_year": v.lifetime_donations / tenure.clip(lower=1),
        "recent_intensity": v.donations_24m / 2,
        "past_deferral_share": v.earlier_deferrals / (v.earlier_deferrals + v.lifetime_donations),
        "bmi": v.weight / (v.height / 100) ** 2,
        "universal_donor": v.blood_group.eq("O-").astype(int),
    }


def session(v: pd.DataFrame) -> dict[str, pd.Series]:
    angle = 2 * np.pi * v.appointment_at.dt.dayofyear / 365.25
    venue_month = v.groupby([v.venue_id, v.appointment_at.dt.to_period("M")])
    return {
        "season_sin": np.sin(angle),
        "season_cos": np.cos(angle),
        "afternoon_slot": v.appointment_at.dt.hour.ge(13).astype(int),
        "booking_lead_days": days(v.appointment_at, v.booked_on),
        "venue_altitude_km": v.venue_altitude / 1000,
        "venue_effect": venue_month.deferred_low_hb.transform("mean"),
    }


def build(visits: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({**haemoglobin(visits), **iron(visits), **habits(visits), **session(visits)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("visits")
    parser.add_argument("out")
    args = parser.parse_args()

    visits = pd.read_csv(args.visits, parse_dates=DATES, index_col="visit_id")
    build(visits).join(visits.deferred_low_hb).to_csv(args.out)
