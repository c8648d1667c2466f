"""Weekly roadside-breakdown features for the tractor fleet.

Scored on Sunday night once week_end has closed; the horizon is the next 28 days.
"""

import polars as pl

UNIT = "unit_no"
LABEL = "breakdown_28d"
KM_PER_MILE = 1.609344
LITRES_PER_GALLON = 3.785412


def per(num: pl.Expr, den: pl.Expr) -> pl.Expr:
    return pl.when(den > 0).then(num / den)


def wear() -> list[pl.Expr]:
    since_service = pl.col("odometer") - pl.col("odometer_at_service")
    return [
        ((pl.col("week_end") - pl.col("in_service_date")).dt.total_days() / 365.25).alias("unit_age_years"),
        pl.col("odometer").log1p().alias("log_odometer"),
        since_service.alias("miles_since_service"),
        per(since_service, pl.col("service_interval")).alias("service_interval_used"),
        (pl.col("week_end") - pl.col("last_service_date")).dt.total_days().alias("days_since_service"),
        pl.min_horizontal("tread_steer", "tread_drive").alias("min_tread_mm"),
    ]


def duty() -> list[pl.Expr]:
    km = pl.col("miles") * KM_PER_MILE
    return [
        pl.col("miles").rolling_sum(4).over(UNIT).alias("miles_4w"),
        per(pl.col("idle_minutes") / 60, pl.col("engine_hours")).alias("idle_share"),
        per(pl.col("miles"), pl.col("engine_hours") - pl.col("idle_minutes")).alias("moving_speed"),
        per(100 * pl.col("fuel_gal") * LITRES_PER_GALLON, km).alias("litres_per_100km"),
        per(pl.col("tare_weight") + pl.col("avg_payload"), pl.col("gross_rating")).alias("load_factor"),
        (pl.col("avg_payload") / 1000 * km).alias("tonne_km"),
        per(pl.col("def_gal"), pl.col("fuel_gal")).alias("def_dosing_ratio"),
    ]


def condition() -> list[pl.Expr]:
    coolant = pl.col("coolant_max")
    oil = pl.col("oil_pressure")
    return [
        (coolant > 105).cast(pl.Int8).alias("overheated"),
        (coolant - coolant.shift(1).rolling_mean(8)).over(UNIT).alias("coolant_vs_baseline"),
        (pl.col("oil_temp_max") - coolant).alias("oil_coolant_gap"),
        oil.diff(4).over(UNIT).alias("oil_pressure_change_4w"),
        (pl.col("crank_volts") - pl.col("crank_volts").shift(-1)).over(UNIT).alias("crank_voltage_step"),
        (pl.col("rest_volts") - pl.col("crank_volts")).alias("crank_sag"),
        per(1000 * pl.col("dpf_regens"), pl.col("miles")).alias("regens_per_1000mi"),
    ]


def faults() -> list[pl.Expr]:
    return [
        pl.col("fault_count").ewm_mean(half_life=3).over(UNIT).alias("fault_trend"),
        (pl.col("red_lamp_events").rolling_sum(4).over(UNIT) > 0).cast(pl.Int8).alias("red_lamp_4w"),
        pl.col("top_spn").rolling_mean(4).over(UNIT).alias("fault_level_4w"),
        pl.col("repair_spend").rolling_sum(26).over(UNIT).alias("repair_spend_26w"),
        pl.col(LABEL).shift(1).rolling_mean(12).over(UNIT).alias("unit_incident_rate"),
    ]


def main() -> None:
    weeks = pl.scan_parquet("lake/unit_weeks.parquet")
    units = pl.scan_parquet("lake/units.parquet")
    (
        weeks.join(units, on=UNIT, how="left")
        .sort(UNIT, "week_end")
        .select(UNIT, "week_end", *wear(), *duty(), *condition(), *faults(), LABEL)
        .collect()
        .write_parquet("lake/breakdown_features.parquet")
    )


if __name__ == "__main__":
    main()
