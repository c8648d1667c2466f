"""Traction battery features for the electric bus fleet, scored at the end of each service day."""
import polars as pl

c = pl.col
PACK = "pack_id"

days = pl.scan_parquet("lake/pack_days/*.parquet")
packs = pl.scan_parquet("lake/pack_master.parquet")

electrical = [
    (c("soc_start") - c("soc_end")).alias("depth_of_discharge"),
    (c("measured_capacity") / c("rated_capacity")).alias("state_of_health"),
    (c("peak_current") / c("rated_capacity")).alias("peak_c_rate"),
    (c("cell_v_max") - c("cell_v_min")).alias("cell_spread"),
    (c("cell_v_max") - c("pack_voltage") / c("series_cells")).alias("top_cell_offset"),
    (c("rms_current").pow(2) * c("resistance") / 1000).alias("joule_heat_w"),
    (c("rated_capacity") * c("nominal_voltage") / 1000).alias("rated_kwh"),
]

thermal = [
    (c("cell_temp_max") - c("cell_temp_min")).alias("thermal_gradient"),
    (c("cell_temp_max") - c("depot_temp")).alias("rise_over_ambient"),
    (6000 * (1 / 298.15 - 1 / (c("cell_temp_max") + 273.15))).exp().alias("arrhenius_factor"),
    pl.when((c("cell_temp_min") < 0) & (c("fast_charges") > 0)).then(1).otherwise(0).alias("cold_fast_charge"),
]

features = (
    days.join(packs, on=PACK, how="left")
    .filter((c("distance") > 0) & (c("energy_out") > 0))
    .sort(PACK, "service_date")
    .with_columns(electrical)
    .with_columns(thermal)
    .with_columns(
        pack_age_days=(c("service_date") - c("installed_on")).dt.total_days(),
        kwh_per_km=(c("energy_out") - c("energy_regen")) / c("distance"),
        regen_share=c("energy_regen") / c("energy_out"),
        equivalent_cycles=c("energy_out").cum_sum().over(PACK) / c("rated_kwh"),
        route_load=c("route") * c("distance") / 1000,
        route_changed=(c("route") != c("route").shift(1).over(PACK)).cast(pl.Int8),
        fast_charges_last14=c("fast_charges").rolling_sum(14, min_samples=1).over(PACK),
        spread_ewm=c("cell_spread").ewm_mean(span=10).over(PACK),
        resistance_growth=c("resistance") / c("resistance").first().over(PACK) - 1,
        capacity_fade=(c("measured_capacity") - c("measured_capacity").last().over(PACK)) / c("rated_capacity"),
        insulation_ohm_per_volt=c("insulation").forward_fill().over(PACK) * 1000 / c("nominal_voltage"),
        warning_score=(c("bms_warnings") + 3 * c("pack_fault_14d")).log1p(),
    )
)

if __name__ == "__main__":
    features.collect().write_parquet("lake/features/pack_daily.parquet")
