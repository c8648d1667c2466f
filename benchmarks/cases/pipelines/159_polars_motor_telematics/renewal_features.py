"""Telematics features for EU private motor renewal pricing.

One row per policy renewal, priced on quote_date. Label: at_fault_claim.
"""
from datetime import timedelta

import polars as pl
from polars import col as c

WINDOW_DAYS = 180


def per_100km(name: str) -> pl.Expr:
    return c(name).sum() / (c("distance").sum() / 1000) * 100


def distance_share(condition: pl.Expr) -> pl.Expr:
    return c("distance").filter(condition).sum() / c("distance").sum()


def years_before_quote(name: str) -> pl.Expr:
    return (c("quote_date") - c(name)).dt.total_days() / 365.25


renewals = pl.scan_parquet("lake/renewals.parquet")
trips = pl.scan_parquet("lake/trips.parquet").join(
    renewals.select("renewal_id", "policy_id", "quote_date"), on="policy_id"
)

day = c("trip_start").dt.date()
hour = c("trip_start").dt.hour()
recent = trips.filter(day >= c("quote_date") - timedelta(days=WINDOW_DAYS))

driving = (
    recent.filter(day < c("quote_date"))
    .group_by("renewal_id")
    .agg(
        (c("distance").sum() / 1000 * 365 / WINDOW_DAYS).alias("annualised_km"),
        (pl.len() / (WINDOW_DAYS / 7)).alias("trips_per_week"),
        (c("distance").median() / 1000).alias("median_trip_km"),
        (c("distance").sum() / c("duration").sum() * 3.6).alias("mean_speed_kmh"),
        (c("max_speed") > 130).mean().alias("share_trips_over_130"),
        (c("speeding_time").sum() / c("duration").sum()).alias("speeding_share"),
        (c("phone_time").sum() / c("duration").sum()).alias("phone_share"),
        (c("duration") > 2 * 3600).mean().alias("long_drive_share"),
        (c("peak_decel").quantile(0.95) / 9.81).alias("p95_decel_g"),
        per_100km("harsh_brakes").alias("brakes_per_100km"),
        per_100km("harsh_corners").alias("corners_per_100km"),
        distance_share((hour >= 23) | (hour < 5)).alias("night_share"),
        distance_share(c("trip_start").dt.weekday() >= 6).alias("weekend_share"),
        distance_share(c("road_class") == "urban").alias("urban_share"),
    )
)

impacts = recent.group_by("renewal_id").agg(impact_alerts=c("impact_flag").sum())

features = (
    renewals.join(driving, on="renewal_id", how="left")
    .join(impacts, on="renewal_id", how="left")
    .with_columns(
        licence_years=years_before_quote("licence_date"),
        vehicle_age=years_before_quote("first_registered"),
        kw_per_tonne=c("engine_power") / (c("kerb_weight") / 1000),
        log_vehicle_value=c("vehicle_value").log1p(),
        ncd_capped=c("ncd_years").clip(0, 9),
        parked_on_street=(c("overnight_parking") == "street").cast(pl.Int8),
        mileage_vs_declared=c("annualised_km") / c("declared_distance"),
        night_km=c("night_share") * c("annualised_km"),
    )
    .with_columns(
        novice_power=pl.when(c("licence_years") < 3).then(c("kw_per_tonne")).otherwise(0.0),
        exposure_index=c("annualised_km") + c("vehicle_value"),
        adjusted_braking=c("brakes_per_100km") * pl.when(c("driver_sex") == "M").then(1.15).otherwise(0.9),
        model_group_level=c("at_fault_claim").mean().over("vehicle_group"),
    )
    .select(
        "renewal_id",
        "annualised_km", "trips_per_week", "median_trip_km", "mean_speed_kmh",
        "share_trips_over_130", "speeding_share", "phone_share", "long_drive_share",
        "p95_decel_g", "brakes_per_100km", "corners_per_100km", "night_share",
        "weekend_share", "urban_share", "impact_alerts", "licence_years", "vehicle_age",
        "kw_per_tonne", "log_vehicle_value", "ncd_capped", "parked_on_street",
        "mileage_vs_declared", "night_km", "novice_power", "exposure_index",
        "adjusted_braking", "model_group_level",
        "at_fault_claim",
    )
)

if __name__ == "__main__":
    features.collect().write_parquet("lake/renewal_features.parquet")
