"""Claim propensity features, scored when the policy is bought."""
import polars as pl

policies = pl.scan_parquet("lake/policies.parquet").sort("purchased_at")
advisories = pl.scan_parquet("lake/advisories.parquet").sort("published_at")
fx = pl.scan_parquet("lake/fx.parquet").sort("quoted_at")

base = (
    policies
    .join_asof(fx, left_on="purchased_at", right_on="quoted_at", strategy="backward")
    .join_asof(advisories, left_on="purchased_at", right_on="published_at", by="destination", strategy="forward")
)

nights = (pl.col("return_date") - pl.col("depart_date")).dt.total_days().clip(lower_bound=1)
cost_eur = pl.col("trip_cost") * pl.col("eur_per_usd")

TRIP = [
    nights.alias("trip_nights"),
    (pl.col("depart_date") - pl.col("purchased_at").dt.date()).dt.total_days().alias("lead_days"),
    pl.col("depart_date").dt.month().alias("depart_month"),
    (cost_eur / nights / pl.col("party_size")).alias("cost_per_person_night"),
    (pl.col("flight_distance") * 1.609344).log1p().alias("log_distance_km"),
    (pl.col("min_layover") / 60 < 1).fill_null(False).alias("tight_layover"),
    pl.col("advisory_level").fill_null(1).alias("destination_risk"),
    pl.col("activity").is_in(["ski", "dive", "climb"]).alias("adventure_trip"),
]

COVER = [
    (pl.col("premium") / cost_eur).alias("premium_rate"),
    (pl.col("trip_cost") - pl.col("cancellation_limit")).clip(lower_bound=0).alias("uninsured_cost"),
    (pl.col("excess") / pl.col("cancellation_limit")).alias("excess_ratio"),
    (pl.col("medical_limit") / pl.col("party_size")).alias("medical_limit_per_head"),
]

CUSTOMER = [
    (pl.col("policy_id").cum_count().over("customer_id") - 1).alias("prior_policies"),
    pl.col("purchased_at").diff().over("customer_id").dt.total_days().alias("days_since_last_policy"),
    pl.col("premium").shift(1).rolling_mean(3, min_samples=1).over("customer_id").alias("recent_premium"),
    (pl.col("claim_filed").cum_sum() / pl.col("policy_id").cum_count()).over("customer_id").alias("claim_frequency"),
    pl.when(pl.col("holder_sex") == "F").then(pl.col("party_size") == 1).otherwise(False).alias("solo_segment"),
]

if __name__ == "__main__":
    base.select("policy_id", *TRIP, *COVER, *CUSTOMER, "claim_filed").collect().write_parquet("travel.parquet")
