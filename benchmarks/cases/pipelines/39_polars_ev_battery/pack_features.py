"""Weekly features for traction battery faults on the electric bus fleet.

One row per bus and week, scored on the Sunday night that closes the week.
"""

from pathlib import Path

import polars as pl
from polars import col as c

DATA = Path("data")
KEYS = ["bus_id", "week_end"]
LABEL = "pack_fault_8w"


def per_bus(expr: pl.Expr) -> pl.Expr:
    return expr.over("bus_id")


def safe(num: pl.Expr, den: pl.Expr) -> pl.Expr:
    return pl.when(den != 0).then(num / den)


soh = c("usable_kwh") / c("rated_kwh")
cell_spread = (c("cell_v_max") - c("cell_v_min")) * 1000
charged = c("ac_charge_kwh") + c("dc_charge_kwh")

USAGE = [
    ((c("week_end") - c("pack_installed")).dt.total_days() / 365.25).alias("pack_years"),
    (c("lifetime_mwh") * 1000 / c("rated_kwh")).alias("equivalent_full_cycles"),
    safe(c("discharge_kwh") - c("regen_kwh"), c("distance_km")).alias("net_kwh_per_km"),
    safe(c("regen_kwh"), c("discharge_kwh")).alias("regen_share"),
    safe(c("hvac_energy"), c("discharge_kwh")).alias("hvac_share"),
    safe(c("distance_km"), c("drive_hours")).alias("mean_speed_kmh"),
    safe(c("climb_m"), c("distance_km")).alias("climb_m_per_km"),
    (c("route_no") * c("distance_km") / 1000).alias("route_load"),
    per_bus(c("distance_km").rolling_sum(4)).alias("km_4w"),
]

CHARGING = [
    safe(c("dc_charge_kwh"), charged).alias("fast_charge_share"),
    safe(charged, c("charge_sessions")).alias("kwh_per_session"),
    (c("peak_charge_kw") / c("rated_kwh")).alias("peak_c_rate"),
    (c("soc_max") - c("soc_min")).alias("soc_swing"),
    (c("hours_above_95") / 168).alias("high_soc_time_share"),
    per_bus((c("soc_min") < 10).cast(pl.Int32).rolling_sum(12, min_samples=1)).alias("deep_weeks_12w"),
]

HEALTH = {
    "state_of_health": soh,
    "soh_change_12w": soh - per_bus(soh.shift(12)),
    "soh_vs_depot": soh - soh.median().over("depot", "week_end"),
    "soh_headroom": soh - per_bus(soh.min()),
    "cell_spread_mv": cell_spread,
    "cell_spread_ewm": per_bus(cell_spread.ewm_mean(half_life=4)),
    "resistance_growth": c("resistance_mohm") / c("resistance_new_mohm") - 1,
    "resistance_step": per_bus(c("resistance_mohm").shift(-1) - c("resistance_mohm")),
    "peak_joule_heat_kw": c("peak_current_a") ** 2 * (c("resistance_mohm") / 1000) / 1000,
    "isolation_ohm_per_v": c("isolation_kohm") * 1000 / c("nominal_v"),
}

THERMAL = {
    "module_temp_spread": c("module_temp_max") - c("module_temp_min"),
    "pack_over_ambient": c("pack_temp_mean") - c("ambient_temp"),
    "arrhenius_factor": (6000 * (1 / 298.15 - 1 / (c("pack_temp_mean") + 273.15))).exp(),
    "coolant_approach": c("pack_temp_mean") - c("coolant_in"),
    "bms_warnings_8w": per_bus(c("bms_warnings").rolling_sum(8, min_samples=1)),
}


def build() -> pl.LazyFrame:
    weeks = pl.scan_parquet(DATA / "bus_weeks.parquet")
    lots = weeks.group_by("cell_lot").agg(c(LABEL).mean().alias("lot_factor"))

    return (
        weeks.join(lots, on="cell_lot", how="left")
        .sort(KEYS)
        .select(*KEYS, *USAGE, *CHARGING, "lot_factor", LABEL, **HEALTH, **THERMAL)
    )


if __name__ == "__main__":
    build().collect().write_parquet(DATA / "pack_features.parquet")
