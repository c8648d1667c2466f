# Commercial trucking telematics. Scored on the first of each month, per driver,
# for an at-fault collision in the next 90 days.
from pathlib import Path

import polars as pl
from polars import col as c

DATA = Path("lake")
KEY = ["driver_id", "as_of"]
KM_PER_MILE = 1.609344

panel = pl.scan_parquet(DATA / "driver_months.parquet")
trips = pl.scan_parquet(DATA / "trips.parquet")
citations = pl.scan_parquet(DATA / "citations.parquet")


def per_1000_km(name: str) -> pl.Expr:
    return 1000 * c(name).sum() / c("distance").sum()


def days_between(later: str, earlier: str) -> pl.Expr:
    return (c(later) - c(earlier)).dt.total_days()


driving = (
    panel.select(KEY)
    .join(trips, on="driver_id")
    .filter(days_between("as_of", "trip_end_date").is_between(1, 90))
    .group_by(KEY)
    .agg(
        pl.len().alias("trips_90d"),
        (c("distance").sum() / KM_PER_MILE).alias("miles_90d"),
        (c("distance").sum() / (c("drive_time").sum() / 3600)).alias("mean_speed_kmh"),
        *[per_1000_km(e).alias(f"{e}_rate") for e in ("harsh_brakes", "lane_departures", "tailgating_alerts")],
        (c("night_time").sum() / c("drive_time").sum()).alias("night_share"),
        (c("phone_time").sum() / c("drive_time").sum()).alias("phone_share"),
        (c("drive_time") > 8 * 3600).mean().alias("long_trip_share"),
        (c("rest_before") < 10).mean().alias("short_rest_share"),
        (c("top_speed") - c("top_posted_limit")).clip(lower_bound=0).mean().alias("mean_overspeed"),
        c("top_speed").quantile(0.95).alias("top_speed_p95"),
        (c("gross_weight") / c("gvwr")).mean().alias("load_factor"),
        (0.5 * c("gross_weight") * 0.453592 * (c("top_speed") / 3.6) ** 2 / 1e6).mean().alias("kinetic_energy_mj"),
        (100 * c("fuel_used").sum() / c("distance").sum()).alias("litres_per_100km"),
        (c("drive_time") / 3600 - c("fuel_used")).mean().alias("effort_balance"),
    )
)

record = (
    panel.select(KEY)
    .join(citations, on="driver_id")
    .filter(c("posted_date") < c("as_of"), c("posted_date") >= c("as_of").dt.offset_by("-3y"))
    .group_by(KEY)
    .agg(
        citations_3y=pl.len(),
        points_3y=c("points").sum(),
        days_since_citation=days_between("as_of", "posted_date").min(),
    )
)

features = (
    panel.join(driving, on=KEY, how="left")
    .join(record, on=KEY, how="left")
    .sort(KEY)
    .with_columns(c("citations_3y", "points_3y").fill_null(0))
    .with_columns(
        licence_years=days_between("as_of", "cdl_issued") / 365.25,
        new_hire=(days_between("as_of", "hire_date") < 180).cast(pl.Int8),
        truck_age=c("as_of").dt.year() - c("model_year"),
        service_interval_used=(c("odometer") - c("odometer_at_service")) / c("service_interval"),
        hauls_hazmat=(c("cargo_class") == "hazmat").cast(pl.Int8),
        log_fleet_size=c("power_units").log1p(),
        driver_factor=pl.when(c("sex") == "M").then(1.12).otherwise(1.0),
        braking_vs_fleet=c("harsh_brakes_rate") / c("harsh_brakes_rate").mean().over("fleet_id", "as_of"),
        mileage_change=c("miles_90d") / c("miles_90d").shift(3).over("driver_id") - 1,
        braking_trend=c("harsh_brakes_rate").shift(-1).over("driver_id") - c("harsh_brakes_rate"),
        fleet_safety_level=1 - c("collision_90d").mean().over("fleet_id"),
    )
    .with_columns(adjusted_exposure=c("miles_90d") * c("driver_factor"))
    .select(
        *KEY,
        "trips_90d", "miles_90d", "mean_speed_kmh", "harsh_brakes_rate", "lane_departures_rate",
        "tailgating_alerts_rate", "night_share", "phone_share", "long_trip_share", "short_rest_share",
        "mean_overspeed", "top_speed_p95", "load_factor", "kinetic_energy_mj", "litres_per_100km",
        "effort_balance", "citations_3y", "points_3y", "days_since_citation", "licence_years", "new_hire",
        "truck_age", "service_interval_used", "hauls_hazmat", "log_fleet_size", "driver_factor",
        "braking_vs_fleet", "mileage_change", "braking_trend", "fleet_safety_level", "adjusted_exposure",
        "collision_90d",
    )
)

if __name__ == "__main__":
    features.collect().write_parquet(DATA / "driver_features.parquet")
