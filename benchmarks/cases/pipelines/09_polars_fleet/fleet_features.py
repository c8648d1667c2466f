import polars as pl
from polars import col

PSI_PER_BAR = 14.5038
SERVICE_INTERVAL_KM = 60_000

shifts = pl.scan_parquet("lake/telemetry/shifts/*.parquet")
trucks = pl.scan_csv("lake/master/trucks.csv")


def per_100km(name: str) -> pl.Expr:
    return 100 * pl.col(name) / pl.col("distance")


base = (
    shifts.filter(pl.col("distance") > 5)
    .join(trucks, on="truck_id", how="left")
    .sort("truck_id", "shift_date")
    .with_columns(
        per_100km("fuel_used").alias("consumption"),
        per_100km("fault_count").alias("fault_density"),
        (pl.col("idle_time") / 60 / pl.col("engine_time")).alias("idle_share"),
        (pl.col("distance") / pl.col("engine_time")).round(1).alias("avg_speed"),
        (pl.col("tare") + pl.col("payload").fill_null(0)).alias("gross_weight"),
        (pl.col("coolant_temp") - pl.col("outside_temp")).alias("coolant_rise"),
        (pl.col("coolant_temp") / pl.col("outside_temp")).alias("cooling_index"),
        km_since_service=col("odometer") - col("service_odometer"),
        days_since_service=(col("shift_date") - col("last_service")).dt.total_days(),
        tyre_deficit=(col("tyre_spec") - col("tyre_pressure") * PSI_PER_BAR).clip(lower_bound=0),
    )
)

rolling = [
    pl.col("consumption").rolling_mean(n).over("truck_id").alias(f"consumption_{n}")
    for n in (5, 20)
]

features = (
    base.with_columns(rolling)
    .with_columns(
        (pl.col("gross_weight") > pl.col("gross_limit")).cast(pl.Int8).alias("overloaded"),
        (pl.col("consumption_5") / pl.col("consumption_20") - 1).alias("consumption_drift"),
        pl.when(pl.col("km_since_service") > SERVICE_INTERVAL_KM)
        .then(pl.lit("overdue"))
        .when(pl.col("km_since_service") > 0.8 * SERVICE_INTERVAL_KM)
        .then(pl.lit("due"))
        .otherwise(pl.lit("ok"))
        .alias("service_state"),
        pl.col("fault_count").cum_sum().over("truck_id").alias("faults_to_date"),
        pl.col("coolant_temp").diff().over("truck_id").alias("coolant_step"),
        pl.col("fault_count").shift(-1).over("truck_id").alias("adjacent_faults"),
        (pl.col("idle_share") - pl.col("idle_share").median().over("depot", "shift_date")).alias("idle_vs_depot"),
        pl.col("shift_date").dt.month().is_in([12, 1, 2]).alias("winter"),
        pl.col("odometre").log1p().alias("log_mileage"),
    )
    .drop("depot")
)

if __name__ == "__main__":
    features.collect().write_parquet("lake/features/fleet.parquet")
