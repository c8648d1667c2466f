"""Marine cargo certificates: will the shipment give rise to a claim?

Scored when the certificate is bound (bound_on), before the vessel sails.
"""
import polars as pl
from polars import col as c

LABEL = "had_claim"
KM_PER_NM = 1.852


def flag(cond: pl.Expr) -> pl.Expr:
    return cond.cast(pl.Int8)


def value_features() -> list[pl.Expr]:
    invoice_usd = c("invoice_value") * c("usd_per_unit")
    return [
        c("sum_insured").log1p().alias("log_sum_insured"),
        (c("sum_insured") / c("invoice_value")).alias("insured_to_invoice"),
        (invoice_usd / c("cargo_weight")).alias("usd_per_kg"),
        (c("freight_cost") / invoice_usd).alias("freight_share"),
        (c("deductible") / c("sum_insured")).alias("deductible_share"),
        (c("sum_insured") / c("container_count")).alias("value_per_box"),
    ]


def stowage_features() -> list[pl.Expr]:
    per_box = c("cargo_weight") / c("container_count")
    return [
        (c("cargo_weight") / c("cargo_volume")).alias("density_kg_m3"),
        (per_box / (c("max_payload") * 1000)).alias("payload_used"),
        (per_box + c("tare_weight")).alias("gross_per_box"),
        flag(c("reefer_setpoint").is_not_null()).alias("is_reefer"),
        (c("route_max_temp") - c("reefer_setpoint")).alias("cooling_gap"),
        (c("hs_code") // 10_000).cast(pl.String).str.zfill(2).alias("hs_chapter"),
        flag(c("packing").is_in(["BAGS", "LOOSE"])).alias("weak_packing"),
    ]


def voyage_features() -> list[pl.Expr]:
    planned_days = (c("eta") - c("etd")).dt.total_days()
    return [
        planned_days.alias("planned_transit_days"),
        (c("sea_distance") / (planned_days * 24)).alias("implied_knots"),
        (c("sea_distance") * KM_PER_NM + c("inland_distance")).alias("door_to_door_km"),
        (c("etd") - c("bound_on")).dt.total_days().alias("lead_days"),
        (c("discharged_on") - c("eta")).dt.total_days().clip(lower_bound=0).alias("schedule_slack"),
        flag(c("transshipments") > 0).alias("is_transshipped"),
        flag(c("etd").dt.month().is_between(6, 9) & (c("trade_lane") == "INDIAN_OCEAN")).alias("monsoon_sailing"),
        (c("bound_on").dt.year() - c("vessel_built")).alias("vessel_age"),
        (c("psc_deficiencies") / c("psc_inspections").clip(lower_bound=1)).alias("deficiencies_per_inspection"),
        ((c("load_port_id") + c("discharge_port_id")) / 2).alias("port_index"),
    ]


def build(path: str) -> pl.LazyFrame:
    features = value_features() + stowage_features() + voyage_features()
    features += [
        (c("shipper_claims_36m") / c("shipper_shipments_36m").clip(lower_bound=1)).alias("shipper_claim_freq"),
        (c("bound_on").rank("min").over("shipper_id") - 1).alias("earlier_certificates"),
        pl.when(c("had_claim") == 1)
        .then(c("deductible") * 0.5)
        .otherwise(c("deductible"))
        .log1p()
        .alias("log_net_retention"),
    ]
    return pl.scan_parquet(path).select("certificate_no", *features, LABEL)


if __name__ == "__main__":
    build("data/certificates.parquet").collect().write_parquet("data/cargo_features.parquet")
