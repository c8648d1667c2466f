"""Weekly roadside-breakdown features for the tractor fleet. Scored Sunday night, after the week closes."""

from __future__ import annotations

import polars as pl

KM_PER_MILE = 1.609344
KEYS = ["unit_id", "week_end"]
LABEL = "breakdown_next_4w"

c = pl.col


def trailing_sum(name: str, weeks: int) -> pl.Expr:
    return c(name).rolling_sum(window_size=weeks).over("unit_id")


def per(num: pl.Expr, den: pl.Expr) -> pl.Expr:
    return pl.when(den > 0).then(num / den)


USAGE = [
    ((c("week_end") - c("in_service_date")).dt.total_days() / 365.25).alias("unit_age_years"),
    trailing_sum("distance", 4).alias("km_4w"),
    per(c("distance"), c("engine_hours") - c("idle_hours")).alias("moving_speed_kmh"),
    per(c("idle_hours"), c("engine_hours")).alias("idle_share"),
    per(100 * c("fuel_used"), c("distance")).alias("litres_per_100km"),
    per(c("def_used"), c("fuel_used")).alias("def_to_fuel"),
    per(c("gross_weight"), c("gcw_rating") * 1000).alias("load_factor"),
    per(1000 * trailing_sum("harsh_brakes", 4), trailing_sum("distance", 4)).alias("harsh_per_1000km"),
]

CONDITION = [
    (c("coolant_max") - c("ambient_mean")).alias("coolant_rise"),
    c("coolant_max").rolling_mean(window_size=5, center=True).over("unit_id").alias("coolant_smoothed"),
    (c("oil_pressure") - c("oil_pressure").shift(4).over("unit_id")).alias("oil_pressure_change_4w"),
    (c("crank_voltage") < 9.6).cast(pl.Int8).alias("weak_battery"),
    c("crank_voltage").ewm_mean(span=6).over("unit_id").alias("crank_voltage_ewm"),
    per(c("tyre_pressure_min"), c("tyre_pressure_spec")).alias("tyre_inflation_ratio"),
    trailing_sum("forced_regens", 8).alias("forced_regens_8w"),
    trailing_sum("fault_count", 4).alias("faults_4w"),
    (c("top_spn").fill_null(0) * c("fault_count")).log1p().alias("fault_burden"),
    c("top_spn").is_in([100, 110, 111]).fill_null(False).cast(pl.Int8).alias("engine_protection_fault"),
]

MAINTENANCE = [
    (c("week_end") - c("service_date")).dt.total_days().alias("days_since_service"),
    (c("odometer") - c("service_odometer") * KM_PER_MILE).alias("km_since_service"),
    (c("warranty_distance") - c("odometer")).clip(lower_bound=0).alias("warranty_remaining"),
    c("deferred_items").fill_null(0).alias("deferred_defects"),
    (c("driver_tenure") < 6).cast(pl.Int8).alias("new_driver"),
    (
        pl.when((c("week_end").dt.year() - c("driver_yob")) >= 58).then(1.25).otherwise(1.0)
        * c("overspeed_events")
    ).alias("handling_score"),
]


def build(weeks: pl.LazyFrame, units: pl.LazyFrame, services: pl.LazyFrame) -> pl.LazyFrame:
    return (
        weeks.join(units, on="unit_id", how="left")
        .sort("week_end")
        .join_asof(
            services.sort("service_date"),
            left_on="week_end",
            right_on="service_date",
            by="unit_id",
            strategy="backward",
        )
        .sort(KEYS)
        .select(*KEYS, *USAGE, *CONDITION, *MAINTENANCE, LABEL)
    )


if __name__ == "__main__":
    build(
        pl.scan_parquet("data/telematics_weekly.parquet"),
        pl.scan_parquet("data/units.parquet"),
        pl.scan_parquet("data/services.parquet"),
    ).collect().write_parquet("data/breakdown_features.parquet")
