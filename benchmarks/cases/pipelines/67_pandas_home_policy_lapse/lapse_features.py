"""Home insurance renewal: inputs to the lapse model used by retention pricing.

One row per renewal offer, scored on the day the offer is issued.
"""
from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

TARGET = "lapsed"
SQFT_PER_SQM = 10.7639


def div(a: pd.Series, b: pd.Series) -> pd.Series:
    return a / b.where(b != 0)


def price_block(o: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "premium_change": o.offer_premium - o.expiring_premium,
            "premium_change_rel": div(o.offer_premium, o.expiring_premium) - 1,
            "real_increase": div(o.offer_premium, o.expiring_premium) - 1 - o.cpi_yoy / 100,
            "market_position": div(o.offer_premium, o.market_quote),
            "saving_vs_instalments": o.instalment_quote - o.offer_premium,
            "rate_per_mille": 1000 * div(o.offer_premium, o.buildings_sum + o.contents_sum),
            "discount_withdrawn": (o.expiring_discount - o.offer_discount).clip(lower=0),
        }
    )


def risk_block(o: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(index=o.index).assign(
        building_age=o.offer_date.dt.year - o.year_built,
        cover_per_sqm=div(o.buildings_sum, o.floor_area / SQFT_PER_SQM),
        contents_share=div(o.contents_sum, o.buildings_sum + o.contents_sum),
        deductible_share=div(o.deductible, o.buildings_sum),
        timber_frame=o.construction.eq(3).astype("int8"),
        structure_index=(o.construction + o.roof_type) / 2,
        lender_interest=o.mortgagee_id.notna().astype("int8"),
    )


def customer_block(o: pd.DataFrame) -> pd.DataFrame:
    out = pd.DataFrame(index=o.index)
    out["tenure_years"] = (o.offer_date - o.first_inception).dt.days / 365.25
    out["notice_days"] = (o.renewal_date - o.offer_date).dt.days
    out["multi_product"] = (o.other_policies > 0).astype("int8")
    out["auto_pay"] = o.pay_method.isin({"DD", "CARD_ON_FILE"}).astype("int8")
    out["came_via_comparison"] = o.channel.eq("AGG").astype("int8")
    out["inertia_band"] = np.select(
        [o.title.isin(["Mrs", "Ms", "Miss"]) & (out.tenure_years > 3), out.tenure_years > 3],
        [2, 1],
        default=0,
    )
    peers = o.groupby("rating_area")[TARGET]
    out["area_competition"] = (peers.transform("sum") + 20 * o[TARGET].mean()) / (
        peers.transform("count") + 20
    )
    return out


def contact_block(o: pd.DataFrame, contacts: pd.DataFrame) -> pd.DataFrame:
    m = o[["offer_id", "policy_id", "offer_date", "renewal_date"]].merge(contacts, on="policy_id")
    year = m[(m.contact_date < m.offer_date) & (m.contact_date >= m.offer_date - pd.DateOffset(years=1))]
    cycle = m[(m.renewal_date - m.contact_date).dt.days.between(0, 90)]

    def per_offer(values: pd.Series) -> pd.Series:
        return o.offer_id.map(values).fillna(0)

    return pd.DataFrame(
        {
            "contacts_12m": per_offer(year.groupby("offer_id").size()),
            "complaints_12m": per_offer(year[year.reason == "COMPLAINT"].groupby("offer_id").size()),
            "claim_calls_12m": per_offer(year[year.reason == "CLAIM"].groupby("offer_id").size()),
            "hold_minutes_12m": per_offer(year.groupby("offer_id").hold_time.sum() / 60),
            "price_queries_90d": per_offer(cycle[cycle.reason == "PRICE"].groupby("offer_id").size()),
        }
    )


def build(offers: pd.DataFrame, contacts: pd.DataFrame) -> pd.DataFrame:
    blocks = [price_block(offers), risk_block(offers), customer_block(offers), contact_block(offers, contacts)]
    return pd.concat([offers[["offer_id"]], *blocks, offers[[TARGET]]], axis=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    args = parser.parse_args()
    offers = pd.read_parquet(args.data / "renewal_offers.parquet")
    contacts = pd.read_parquet(args.data / "contacts.parquet")
    build(offers, contacts).to_parquet(args.data / "lapse_matrix.parquet")
