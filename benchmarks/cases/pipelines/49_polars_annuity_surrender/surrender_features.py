"""Fixed deferred annuities: full surrender in the quarter after each valuation date."""

import polars as pl
from polars import col

KEY = ["contract_id", "valuation_date"]
TARGET = "surrendered_next_q"

snapshots = pl.scan_parquet("lake/contract_quarter.parquet")
contracts = pl.scan_parquet("lake/contract.parquet")
market = pl.scan_parquet("lake/market.parquet").sort("rate_date")
calls = pl.scan_parquet("lake/service_call.parquet")


def years(start: str, end: str) -> pl.Expr:
    return (col(end) - col(start)).dt.total_days() / 365.25


def back(name: str, quarters: int) -> pl.Expr:
    return col(name).shift(quarters).over("contract_id")


recent_calls = (
    snapshots.select(KEY)
    .join(calls, on="contract_id")
    .filter(
        col("call_date") <= col("valuation_date"),
        col("call_date") > col("valuation_date").dt.offset_by("-90d"),
    )
    .group_by(KEY)
    .agg(
        n_calls=pl.len(),
        n_quotes=(col("call_reason") == "VALUE_QUOTE").sum(),
        talk_s=col("call_seconds").sum(),
    )
)

panel = (
    snapshots.join(contracts, on="contract_id")
    .join(recent_calls, on=KEY, how="left")
    .sort("valuation_date")
    .join_asof(market, left_on="valuation_date", right_on="rate_date", strategy="backward")
    .sort(KEY)
)

contract_terms = [
    years("issue_date", "valuation_date").alias("duration_years"),
    years("valuation_date", "charge_end_date").clip(lower_bound=0).alias("charge_years_left"),
    years("charge_end_date", "valuation_date").is_between(-0.25, 0.5).cast(pl.Int8).alias("in_shock_window"),
    (col("account_value") * col("surrender_charge")).alias("exit_cost"),
    (back("surrender_charge", 1) - col("surrender_charge")).alias("charge_step_down"),
    (col("tax_status") == "QUALIFIED").cast(pl.Int8).alias("is_qualified"),
    (col("channel") == "BANK").cast(pl.Int8).alias("bank_sold"),
    (col("agent_id") != col("writing_agent_id")).cast(pl.Int8).alias("agent_changed"),
    (col("plan_code") * col("surrender_charge")).alias("plan_charge_mix"),
]

value = [
    col("account_value").log1p().alias("log_account_value"),
    (col("account_value") / col("single_premium") - 1).alias("gain_on_premium"),
    (col("benefit_base") / col("account_value")).alias("rider_moneyness"),
    (col("account_value") / back("account_value", 4) - 1).alias("value_growth_1y"),
    (col("account_value") * col("rider_fee_bps") / 10_000).alias("annual_rider_fee"),
    (col("account_value") / col("account_value").max().over("contract_id")).alias("value_vs_peak"),
]

rates = [
    (col("competitor_rate") - col("credited_rate")).alias("competitor_gap"),
    (col("credited_rate") - col("guaranteed_rate")).alias("excess_over_guarantee"),
    (col("credited_rate") - back("credited_rate", 4)).alias("renewal_rate_change"),
    (col("treasury_5y") - col("credited_rate")).alias("treasury_gap"),
    (col("treasury_5y") - col("treasury_1y")).alias("curve_slope"),
    (col("surrender_charge") / (col("competitor_rate") - col("credited_rate")).clip(lower_bound=0.001)).alias(
        "switch_payback_years"
    ),
]

behaviour = [
    col("withdrawn_q").rolling_sum(4, min_samples=1).over("contract_id").alias("withdrawn_1y"),
    (col("withdrawn_q") / (col("account_value") + col("withdrawn_q"))).alias("withdrawal_rate"),
    col("n_calls").fill_null(0).alias("calls_90d"),
    (col("n_quotes").fill_null(0) > 0).cast(pl.Int8).alias("asked_for_quote"),
    (col("talk_s") / col("n_calls") / 60).alias("avg_call_minutes"),
    (col("logins_q") - back("logins_q", 1)).alias("login_change"),
    (col("logins_q") * pl.when(col("owner_sex") == "M").then(1.3).otherwise(1.0)).alias("engagement_index"),
    col(TARGET).mean().over("agent_id", "valuation_date").alias("agent_momentum"),
]

features = panel.select(*KEY, *contract_terms, *value, *rates, *behaviour, TARGET)

if __name__ == "__main__":
    features.collect().write_parquet("surrender_features.parquet")
