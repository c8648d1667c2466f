"""Telematics renewal pricing: predict an at-fault claim in the year from renewal_date."""

from __future__ import annotations

import polars as pl
from polars import col as c

KM_PER_MILE = 1.609344
WINDOW_DAYS = 180
KEYS = ["policy_ref", "renewal_date"]


def per_100km(events: str) -> pl.Expr:
    return c(events).sum() / c("distance").sum() * 100


def driving(renewals: pl.LazyFrame, trips: pl.LazyFrame) -> pl.LazyFrame:
    days_before = (c("renewal_date") - c("trip_date")).dt.total_days()
    night = (c("start_hour") >= 22) | (c("start_hour") < 5)
    return (
        renewals.select(KEYS)
        .join(trips, on="policy_ref")
        .filter(days_before.is_between(1, WINDOW_DAYS), c("distance") > 0)
        .group_by(KEYS)
        .agg(
            trips_per_week=pl.len() / (WINDOW_DAYS / 7),
            annualised_km=c("distance").sum() * 365 / WINDOW_DAYS,
            median_trip_km=c("distance").median(),
            mean_speed_kmh=c("distance").sum() / (c("duration").sum() / 3600),
            night_km_share=c("distance").filter(night).sum() / c("distance").sum(),
            motorway_share=c("motorway_distance").sum() / c("distance").sum(),
            braking_rate=per_100km("harsh_brakes"),
            cornering_rate=per_100km("harsh_corners"),
            idle_share=c("idle_time").sum() / c("duration").sum(),
            phone_share=c("phone_time").sum() / c("duration").sum(),
            long_trip_share=(c("duration") > 2 * 3600).mean(),
            speeding_trip_share=(c("top_speed") > c("limit_at_top_speed") * KM_PER_MILE).mean(),
            worst_overspeed=(c("top_speed") - c("limit_at_top_speed")).max(),
        )
    )


def device(trips: pl.LazyFrame) -> pl.LazyFrame:
    return trips.group_by("policy_ref").agg(impact_alert_rate=c("impact_alerts").mean())


def build(renewals: pl.LazyFrame, trips: pl.LazyFrame) -> pl.LazyFrame:
    static = {
        "licence_years": (c("renewal_date") - c("licence_date")).dt.total_days() / 365.25,
        "vehicle_age": c("renewal_date").dt.year() - c("reg_year"),
        "kw_per_tonne": c("engine_power") / (c("kerb_weight") / 1000),
        "log_vehicle_value": c("vehicle_value").log1p(),
        "value_retained": c("vehicle_value") / c("list_price"),
        "excess_to_value": c("excess") / c("vehicle_value"),
        "declared_km": c("declared_mileage") * KM_PER_MILE,
        "has_points": (c("penalty_points") > 0).cast(pl.Int8),
        "fault_claims_per_year": c("fault_claims_3y") / 3,
        "parked_on_street": (c("overnight_parking") == "street").cast(pl.Int8),
        "area_band": c("territory_code") / 10 + c("local_theft_rate"),
        "licence_risk_tier": (
            pl.when(c("licence_type") == "provisional").then(2)
            .when(c("birth_country") != "GB").then(1)
            .otherwise(0)
        ),
    }
    return (
        renewals.with_columns(**static)
        .select(*KEYS, *static, "fault_claim_next_year")
        .join(driving(renewals, trips), on=KEYS, how="left")
        .join(device(trips), on="policy_ref", how="left")
        .with_columns(
            (c("annualised_km") / c("declared_km")).alias("driven_vs_declared"),
            (c("annualised_km") * c("night_km_share")).alias("annual_night_km"),
        )
    )


if __name__ == "__main__":
    build(
        pl.scan_parquet("lake/renewals.parquet"),
        pl.scan_parquet("lake/trips.parquet"),
    ).collect().write_parquet("lake/renewal_features.parquet")
