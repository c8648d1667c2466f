"""Daily traction-battery features for the electric bus fleet.

Runs after each service day closes; predicts pack_fault_30d.
"""
from pathlib import Path

import polars as pl

LAKE = Path("lake/ebus")
KEYS = ["bus_id", "service_date"]
LABEL = "pack_fault_30d"
KM_PER_MILE = 1.609344
GAS_CONSTANT = 8.314  # J/(mol K)
ACTIVATION_ENERGY = 31_500  # J/mol

c = pl.col


def trailing_mean(expr: pl.Expr, days: int) -> pl.Expr:
    return expr.rolling_mean(window_size=days, min_samples=1).over("bus_id")


def usage() -> list[pl.Expr]:
    km = c("distance") * KM_PER_MILE
    return [
        ((c("service_date") - c("pack_installed")).dt.total_days() / 365.25).alias("pack_years"),
        (c("lifetime_throughput") * 1000 / c("nominal_energy")).alias("equivalent_cycles"),
        ((c("soc_max") - c("soc_min")) / 100).alias("depth_of_discharge"),
        ((c("energy_out") - c("energy_regen")) / km).alias("kwh_per_km"),
        (c("energy_regen") / c("energy_out")).alias("regen_share"),
        (km / (c("drive_time") / 60)).alias("mean_speed_kmh"),
        (c("peak_current") / c("nominal_capacity")).alias("peak_c_rate"),
        ((c("energy_out") - c("hvac_energy")) / c("nominal_energy")).alias("traction_cycles"),
    ]


def charging() -> list[pl.Expr]:
    return [
        (c("fast_charge_energy") / c("charge_energy")).alias("fast_charge_share"),
        (c("charge_energy") / (c("charge_time") / 60)).alias("mean_charge_kw"),
        (c("time_above_90") / 1440).alias("high_soc_fraction"),
        pl.when((c("cell_temp_min") < 5) & (c("fast_charge_energy") > 0))
        .then(1)
        .otherwise(0)
        .alias("cold_fast_charge"),
    ]


def health() -> list[pl.Expr]:
    return [
        ((c("cell_v_max") - c("cell_v_min")) * 1000).alias("cell_spread_mv"),
        (c("cell_temp_max") - c("cell_temp_min")).alias("cell_temp_spread"),
        (c("coolant_out") - c("coolant_in")).alias("coolant_rise"),
        (c("cell_temp_max") - (c("outside_temp") - 32) * 5 / 9).alias("pack_over_ambient"),
        (ACTIVATION_ENERGY / GAS_CONSTANT * (1 / 298.15 - 1 / c("cell_temp_max"))).exp().alias("ageing_factor"),
        (c("measured_capacity") / c("nominal_capacity")).alias("state_of_health"),
        (c("rms_current").pow(2) * c("pack_resistance") / 1000).alias("ohmic_heat_w"),
        (c("isolation_resistance") * 1000 / c("pack_voltage")).alias("isolation_ohm_per_volt"),
        (c("pack_voltage") + c("peak_current")).alias("electrical_stress"),
    ]


def build() -> pl.LazyFrame:
    days = pl.scan_parquet(LAKE / "bus_days.parquet")
    packs = pl.scan_parquet(LAKE / "packs.parquet")
    daily = usage() + charging() + health()

    return (
        days.join(packs, on="pack_id", how="left")
        .sort(KEYS)
        .select(*KEYS, LABEL, "depot", "bms_warnings", *daily)
        .with_columns(
            spread_avg_7d=trailing_mean(c("cell_spread_mv"), 7),
            dod_avg_30d=trailing_mean(c("depth_of_discharge"), 30),
            thermal_dose_30d=trailing_mean(c("ageing_factor"), 30) * 30,
            soh_change_30d=c("state_of_health").diff(30).over("bus_id"),
            soh_headroom=c("state_of_health") - c("state_of_health").last().over("bus_id"),
            warnings_14d=c("bms_warnings").rolling_sum(14, min_samples=1).over("bus_id"),
            spread_vs_depot=c("cell_spread_mv") - c("cell_spread_mv").median().over("depot", "service_date"),
            depot_pressure=c(LABEL).mean().over("depot", "service_date"),
        )
        .drop("depot", "bms_warnings")
    )


if __name__ == "__main__":
    build().collect().write_parquet(LAKE / "pack_features.parquet")
