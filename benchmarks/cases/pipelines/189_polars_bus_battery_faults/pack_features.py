"""Traction pack fault model for the electric bus fleet.

Input is one row per bus per calendar day. Scoring runs at midnight, when the day closes.
"""
from pathlib import Path

import polars as pl
from polars import col

DATA = Path("data")
LABEL = "pack_fault_14d"
BUS = "bus_id"


def trailing_mean(expr: pl.Expr, days: int) -> pl.Expr:
    return expr.rolling_mean(days, min_samples=3).over(BUS)


def to_celsius(name: str) -> pl.Expr:
    return (col(name) - 32) * 5 / 9


def usage() -> list[pl.Expr]:
    return [
        (col("energy_out") / col("distance")).alias("kwh_per_km"),
        (col("regen_energy") / 1000 / col("energy_out")).alias("regen_share"),
        (col("energy_out") - col("regen_energy")).alias("net_energy_kwh"),
        (col("hvac_energy") / col("energy_out")).alias("hvac_share"),
        (col("distance") / (col("drive_time") / 60)).alias("avg_speed_kmh"),
        ((col("soc_max") - col("soc_min")) / 100).alias("depth_of_discharge"),
        (col("soc_min") < 10).cast(pl.Int8).alias("deep_discharge"),
        (col("energy_out").cum_sum().over(BUS) / col("rated_energy")).alias("equivalent_cycles"),
        (col("service_date") - col("pack_install_date")).dt.total_days().alias("pack_age_days"),
    ]


def electrical() -> list[pl.Expr]:
    rated_ah = col("rated_energy") * 1000 / col("nominal_voltage")
    return [
        (col("peak_current") / rated_ah).alias("peak_c_rate"),
        (col("charge_energy") / (col("charge_time") / 60)).alias("mean_charge_kw"),
        (col("fast_charge_energy") / col("charge_energy")).alias("fast_charge_share"),
        (col("cell_v_max") - col("cell_v_min")).alias("cell_spread_mv"),
        (col("rms_current") ** 2 * col("pack_resistance") / 1000).alias("joule_heat_w"),
        (col("isolation_resistance") * 1000 / col("nominal_voltage")).alias("isolation_ohm_per_v"),
        (col("nominal_voltage") - col("peak_current")).alias("load_headroom"),
        (col("pack_resistance") / col("pack_resistance").first().over(BUS)).alias("resistance_growth"),
        (col("soh") - col("soh").shift(30).over(BUS)).alias("soh_change_30d"),
        (col("soh") - col("soh").last().over(BUS)).alias("soh_offset"),
    ]


def thermal() -> list[pl.Expr]:
    return [
        (col("cell_t_max") - col("cell_t_min")).alias("cell_temp_spread"),
        (col("cell_t_max") - to_celsius("ambient_temp")).alias("rise_over_ambient"),
        (col("coolant_out_temp") - col("coolant_in_temp")).alias("coolant_delta"),
        (col("coolant_in_temp") - col("ambient_temp")).alias("chiller_approach"),
        (6000 * (1 / 298.15 - 1 / (col("cell_t_max") + 273.15))).exp().alias("arrhenius_factor"),
    ]


def trends() -> dict[str, pl.Expr]:
    return dict(
        spread_mean_7d=trailing_mean(col("cell_spread_mv"), 7),
        consumption_vs_28d=col("kwh_per_km") / trailing_mean(col("kwh_per_km"), 28),
        consumption_vs_depot=col("kwh_per_km") / col("kwh_per_km").median().over("depot", "service_date"),
        net_energy_mean_7d=trailing_mean(col("net_energy_kwh"), 7),
        deep_discharges_30d=col("deep_discharge").cast(pl.Int32).rolling_sum(30, min_samples=1).over(BUS),
        warnings_7d=col("bms_warnings").rolling_sum(7, min_samples=1).over(BUS),
        recent_fault_level=trailing_mean(col(LABEL).shift(1), 28),
    )


def build() -> pl.LazyFrame:
    days = pl.scan_parquet(DATA / "bus_days.parquet")
    first_pass = usage() + electrical() + thermal()
    second_pass = trends()
    names = [e.meta.output_name() for e in first_pass] + list(second_pass)
    return (
        days.sort(BUS, "service_date")
        .with_columns(first_pass)
        .with_columns(**second_pass)
        .select(BUS, "service_date", *names, LABEL)
    )


if __name__ == "__main__":
    build().collect().write_parquet(DATA / "pack_features.parquet")
