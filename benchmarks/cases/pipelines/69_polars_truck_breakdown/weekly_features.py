# Roadside breakdown risk for the tractor fleet. Runs Sunday night after telematics close.
import polars as pl
from polars import col as c

KEY = "unit_id"
LABEL = "breakdown_next_4w"
KPA_PER_PSI = 6.89476


def trailing(expr: pl.Expr, weeks: int) -> pl.Expr:
    return expr.rolling_mean(weeks, min_samples=1).over(KEY)


def nonzero(expr: pl.Expr) -> pl.Expr:
    return pl.when(expr != 0).then(expr)


def per_1000km(expr: pl.Expr) -> pl.Expr:
    return 1000 * expr / nonzero(c.distance)


weeks = pl.scan_parquet("data/unit_weeks.parquet")
units = pl.scan_parquet("data/units.parquet")
drivers = pl.scan_parquet("data/drivers.parquet")

base = (
    weeks.join(units, on=KEY, how="left")
    .join(drivers, on="driver_id", how="left")
    .sort(KEY, "week_end")
)

usage = [
    ((c.week_end - c.in_service).dt.total_days() / 365.25).alias("years_in_service"),
    c.odometer.log1p().alias("log_odometer"),
    trailing(c.distance, 4).alias("weekly_km_4w"),
    (c.idle_time / 60 / nonzero(c.engine_time)).alias("idle_share"),
    (c.distance / nonzero(c.engine_time)).alias("km_per_engine_hour"),
    (100 * c.fuel_used / nonzero(c.distance)).alias("litres_per_100km"),
    ((c.kerb_mass + c.payload) / c.gross_limit).alias("load_factor"),
    per_1000km(c.harsh_brakes).alias("harsh_brake_rate"),
]

condition = [
    (c.coolant_max - c.ambient_mean).alias("coolant_over_ambient"),
    (c.coolant_max > 105).cast(pl.Int8).alias("ran_hot"),
    (c.oil_press_min - trailing(c.oil_press_min, 12)).alias("oil_pressure_shift"),
    (c.tyre_press_min * KPA_PER_PSI / c.tyre_press_spec).alias("tyre_inflation"),
    c.crank_volts.rolling_min(4, min_samples=1).over(KEY).alias("crank_volts_low_4w"),
    trailing(c.crank_volts.diff(), 4).alias("crank_volts_slope"),
    c.soot_load.interpolate().over(KEY).alias("soot_level"),
    per_1000km(c.regens).alias("regen_rate"),
    (c.def_used / nonzero(c.fuel_used)).alias("def_to_fuel"),
    c.fault_count.rolling_sum(4, min_samples=1).over(KEY).alias("faults_4w"),
    (c.last_spn != c.last_spn.shift(1)).over(KEY).cast(pl.Int8).alias("fault_changed"),
    (c.last_spn * c.fault_count).log1p().alias("fault_weight"),
]

upkeep = [
    ((c.odometer - c.service_odometer) / c.service_interval).alias("service_interval_used"),
    (c.week_end - c.service_date).dt.total_days().alias("days_since_service"),
    (c.week_end <= c.warranty_end).cast(pl.Int8).alias("under_warranty"),
    (c.open_defects > 0).cast(pl.Int8).alias("has_open_defect"),
    c(LABEL).mean().over("depot", "week_end").alias("depot_strain"),
]

crew = [
    ((c.week_end - c.hired_on).dt.total_days() / 365.25).alias("driver_tenure"),
    (c.driver_id != c.driver_id.shift(1)).over(KEY).cast(pl.Int8).alias("driver_swapped"),
    pl.when((c.week_end.dt.year() - c.yob) >= 58).then(1.4).otherwise(1.0).alias("handling_factor"),
    c.citizenship.is_in(["DE", "AT"]).not_().cast(pl.Int8).alias("route_familiarity"),
]

features = base.select(
    KEY, "week_end", *usage, *condition, *upkeep, *crew, LABEL
)
features.collect().write_parquet("data/breakdown_features.parquet")
