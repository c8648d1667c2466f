"""Weekly tractor-unit features for the roadside breakdown model (scored Sunday night)."""

from pathlib import Path

import polars as pl

DATA = Path("data")
LABEL = "breakdown_next_4w"
KEYS = ["unit_id", "week_end"]

KM_PER_MILE = 1.609344
KG_PER_LB = 0.45359237
KPA_PER_PSI = 6.894757


def per_1000_km(name: str) -> pl.Expr:
    return 1000 * pl.col(name) / pl.col("distance")


def f_to_c(e: pl.Expr) -> pl.Expr:
    return (e - 32) * 5 / 9


def usage() -> list[pl.Expr]:
    return [
        (pl.col("distance") / (pl.col("engine_time") - pl.col("idle_time"))).alias("moving_speed_kmh"),
        (pl.col("idle_time") / pl.col("engine_time")).alias("idle_share"),
        (100 * pl.col("fuel_used") / pl.col("distance")).alias("litres_per_100km"),
        (pl.col("def_used") / pl.col("fuel_used")).alias("def_dosing_ratio"),
        (pl.col("gross_weight") / (pl.col("gcwr") * KG_PER_LB)).alias("load_factor"),
        (pl.col("gross_weight") / 1000 * pl.col("distance")).alias("tonne_km"),
        per_1000_km("harsh_brakes").alias("harsh_brake_rate"),
        per_1000_km("dpf_regens").alias("regen_rate"),
    ]


def condition() -> list[pl.Expr]:
    return [
        (pl.col("coolant_max") - f_to_c(pl.col("ambient_max"))).alias("coolant_over_ambient"),
        (pl.col("oil_temp_max") - pl.col("ambient_max")).alias("oil_over_ambient"),
        pl.when(pl.col("coolant_max") > 105).then(1).otherwise(0).alias("overheat_flag"),
        (1 - pl.col("tyre_pressure_min") / (pl.col("placard_pressure") * KPA_PER_PSI)).alias("underinflation"),
        (pl.col("battery_rest") - pl.col("battery_crank")).alias("crank_voltage_sag"),
        (pl.col("fault_code_top") * pl.col("fault_count")).alias("fault_load"),
    ]


def build(weeks: pl.LazyFrame, units: pl.LazyFrame) -> pl.LazyFrame:
    lf = weeks.join(units, on="unit_id", how="left").sort(KEYS)
    raw = [c for c in lf.collect_schema().names() if c not in (*KEYS, LABEL)]

    return (
        lf.with_columns(usage())
        .with_columns(condition())
        .with_columns(
            unit_age_years=(pl.col("week_end") - pl.col("in_service_date")).dt.total_days() / 365.25,
            km_since_service=pl.col("odometer") - pl.col("odometer_at_service"),
            warranty_used=pl.col("odometer") / (pl.col("warranty_distance") * KM_PER_MILE),
            faults_4w=pl.col("fault_count").rolling_sum(4, min_samples=1).over("unit_id"),
            distance_12w=pl.col("distance").rolling_sum(12, min_samples=1).over("unit_id"),
            oil_pressure_delta=pl.col("oil_pressure_idle").diff().over("unit_id"),
            distance_wow=(pl.col("distance").shift(-1) / pl.col("distance")).over("unit_id"),
            unit_reliability=1 - pl.col(LABEL).mean().over("unit_id"),
        )
        .with_columns(
            service_interval_used=pl.col("km_since_service") / pl.col("service_interval"),
            fuel_drift=pl.col("litres_per_100km")
            / pl.col("litres_per_100km").shift(1).rolling_mean(8).over("unit_id"),
        )
        .with_columns(service_overdue=(pl.col("service_interval_used") > 1).cast(pl.Int8))
        .drop(raw)
    )


if __name__ == "__main__":
    table = build(pl.scan_parquet(DATA / "unit_weeks.parquet"), pl.scan_parquet(DATA / "units.parquet"))
    table.collect().write_parquet(DATA / "breakdown_features.parquet")
