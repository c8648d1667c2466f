"""Roadside breakdown model, tractor units.

Runs on Sunday night once the week's telematics has landed; predicts breakdown_next_28d.
"""
import polars as pl

KM_PER_MILE = 1.609344
KPA_PER_PSI = 6.894757

c = pl.col


def per_1000km(expr: pl.Expr) -> pl.Expr:
    return 1000 * expr / c("distance")


def trailing_mean(name: str, weeks: int) -> pl.Expr:
    return c(name).rolling_mean(window_size=weeks).over("unit_no")


def load() -> pl.LazyFrame:
    weeks = pl.scan_parquet("data/telematics_weekly.parquet")
    units = pl.scan_parquet("data/units.parquet")
    return weeks.join(units, on="unit_no", how="left").sort("unit_no", "week_end")


def usage() -> list[pl.Expr]:
    return [
        ((c("week_end") - c("in_service_date")).dt.total_days() / 365.25).alias("unit_age_years"),
        c("odometer").log1p().alias("log_odometer"),
        trailing_mean("distance", 4).alias("weekly_km_4w"),
        (c("idle_time") / 60 / c("engine_hours")).alias("idle_share"),
        (c("distance") / (c("engine_hours") - c("idle_time") / 60)).alias("moving_speed"),
        (100 * c("fuel_used") / c("distance")).alias("litres_per_100km"),
        (c("def_used") / c("fuel_used")).alias("def_dosing_ratio"),
        (c("gross_weight") / c("gcw_rating")).alias("load_factor"),
        (c("gross_weight") / 1000 * c("distance")).alias("tonne_km"),
        per_1000km(c("harsh_brakes") + c("harsh_accels")).alias("harsh_event_rate"),
    ]


def condition() -> list[pl.Expr]:
    coolant_c = (c("coolant_max") - 32) * 5 / 9
    return [
        (coolant_c - c("ambient_max")).alias("coolant_over_ambient"),
        (c("oil_temp_max") - c("coolant_max")).alias("oil_coolant_gap"),
        (c("oil_pressure") - trailing_mean("oil_pressure", 12)).alias("oil_pressure_dev"),
        (1 - c("tyre_pressure_min") * KPA_PER_PSI / c("tyre_pressure_spec")).alias("underinflation"),
        (c("crank_voltage") < 9.6).cast(pl.Int8).alias("weak_battery"),
        c("crank_voltage").diff().over("unit_no").alias("crank_voltage_change"),
        (c("crank_voltage") / c("crank_voltage").mean().over("unit_no")).alias("crank_voltage_rel"),
        per_1000km(c("dpf_regens")).alias("regen_rate"),
        c("fault_count").rolling_sum(window_size=4).over("unit_no").alias("faults_4w"),
        c("fault_count").ewm_mean(half_life=3).over("unit_no").alias("faults_ewm"),
        trailing_mean("top_spn", 4).alias("fault_level_4w"),
    ]


def upkeep() -> list[pl.Expr]:
    since_service = c("odometer") - c("odometer_last_service")
    return [
        since_service.alias("km_since_service"),
        (since_service / (c("service_interval") * KM_PER_MILE)).alias("service_interval_used"),
        (c("week_end") - c("last_service_date")).dt.total_days().alias("days_since_service"),
        (c("warranty_distance") - c("odometer")).clip(lower_bound=0).alias("warranty_remaining"),
        c("repair_spend").cum_sum().over("unit_no").alias("repair_spend_to_date"),
        c("breakdown_next_28d").shift(1).rolling_sum(window_size=26).over("unit_no").alias("incident_history_26w"),
    ]


def main() -> None:
    frame = load().select("unit_no", "week_end", *usage(), *condition(), *upkeep(), "breakdown_next_28d")
    frame.collect().write_parquet("data/breakdown_features.parquet")


if __name__ == "__main__":
    main()
