"""Weekly truck features for the roadside-breakdown model.

The job runs on Sunday night, once the week named by `week_end` has closed.
"""

from __future__ import annotations

import polars as pl
from polars import col

LABEL = "breakdown_next_4w"
KEYS = ["truck_id", "week_end"]
KM_PER_MILE = 1.609344
KPA_PER_PSI = 6.894757


def per_1000km(name: str) -> pl.Expr:
    return col(name) / col("distance") * 1000


def trailing_sum(name: str, weeks: int) -> pl.Expr:
    return col(name).rolling_sum(weeks, min_samples=1).over("truck_id")


def duty() -> list[pl.Expr]:
    return [
        (col("distance") / (col("engine_time") - col("idle_time") / 60)).alias("moving_speed_kmh"),
        (col("idle_time") / col("engine_time")).alias("idle_share"),
        (col("fuel_used") / col("distance") * 100).alias("litres_per_100km"),
        (col("def_used") / col("fuel_used")).alias("def_dosing_ratio"),
        ((col("kerb_mass") + col("payload") * 1000) / col("gross_mass_limit")).alias("load_factor"),
        (col("payload") * col("distance")).alias("tonne_km"),
        (col("climb") / col("distance")).alias("climb_m_per_km"),
        per_1000km("harsh_brakes").alias("harsh_brakes_per_1000km"),
        per_1000km("dpf_regens").alias("regens_per_1000km"),
        trailing_sum("distance", 4).alias("km_4w"),
    ]


def condition() -> dict[str, pl.Expr]:
    return {
        "coolant_over_ambient": col("coolant_temp_max") - col("air_temp"),
        "overheated": (col("coolant_temp_max") > 105).cast(pl.Int8),
        "tyre_deficit_kpa": col("tyre_spec") * KPA_PER_PSI - col("tyre_pressure"),
        "weak_battery": pl.when(col("crank_voltage") < 19.2).then(1).otherwise(0),
        "oil_pressure_change": col("oil_pressure").diff().over("truck_id"),
        "oil_pressure_z": (col("oil_pressure") - col("oil_pressure").mean().over("truck_id"))
        / col("oil_pressure").std().over("truck_id"),
        "electrical_health": col("crank_voltage") - col("fault_codes"),
        "faults_8w": trailing_sum("fault_codes", 8),
        "fault_momentum": (col("fault_codes").shift(-1) - col("fault_codes")).over("truck_id"),
    }


def build(weeks: pl.LazyFrame, trucks: pl.LazyFrame) -> pl.LazyFrame:
    base = weeks.join(trucks, on="truck_id", how="left").filter(col("distance") > 0).sort(KEYS)
    inputs = [c for c in base.collect_schema().names() if c not in (*KEYS, LABEL)]
    return (
        base.with_columns(duty())
        .with_columns(**condition())
        .with_columns(
            truck_age_years=(col("week_end") - col("in_service_date")).dt.total_days() / 365.25,
            days_since_service=(col("week_end") - col("last_service_date")).dt.total_days(),
            km_since_service=col("odometer") - col("last_service_odometer"),
            warranty_km_left=(col("warranty_distance") * KM_PER_MILE - col("odometer")).clip(lower_bound=0),
        )
        .with_columns(
            service_interval_used=col("km_since_service") / (col("service_interval") * KM_PER_MILE),
            fuel_vs_model=col("litres_per_100km") / col("litres_per_100km").median().over("model", "week_end"),
            depot_reliability=1 - col(LABEL).mean().over("depot", "week_end"),
        )
        .drop(inputs)
    )


if __name__ == "__main__":
    build(pl.scan_parquet("truck_weeks.parquet"), pl.scan_parquet("trucks.parquet")).collect().write_parquet(
        "truck_features.parquet"
    )
