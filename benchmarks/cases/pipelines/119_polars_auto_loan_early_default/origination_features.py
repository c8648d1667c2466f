"""Indirect auto: early payment default features, as of the credit decision (decided_on)."""
import polars as pl
from polars import col as c

KEY = "app_id"
LABEL = "epd_6m"

apps = pl.scan_parquet("lake/auto/applications.parquet")
trades = pl.scan_parquet("lake/auto/tradelines.parquet")
dealer_months = pl.scan_parquet("lake/auto/dealer_months.parquet")


def div(a: pl.Expr, b: pl.Expr) -> pl.Expr:
    return pl.when(b != 0).then(a / b)


monthly_income = (c("stated_income") + c("coapp_income").fill_null(0)) / 12
net_trade = c("trade_allowance").fill_null(0) - c("trade_payoff").fill_null(0)
revolving = c("tl_kind") == "REV"

bureau = trades.group_by(KEY).agg(
    pl.len().alias("n_tradelines"),
    div(c("tl_balance").filter(revolving).sum(), c("tl_limit").filter(revolving).sum()).alias("revolving_util"),
    (c("tl_kind") == "AUTO").any().cast(pl.Int8).alias("has_prior_auto"),
    c("tl_late30").sum().alias("late30_24m"),
    c("tl_months_open").max().alias("file_depth_months"),
    c("tl_payment").sum().alias("_obligations"),
)

dealer = (
    dealer_months.sort("dealer_id", "month_start")
    .with_columns(
        dealer_volume_3m=c("contracts").shift(1).rolling_sum(3).over("dealer_id"),
        dealer_momentum=div(c("contracts").shift(-1), c("contracts")).over("dealer_id") - 1,
    )
    .select("dealer_id", "month_start", "dealer_volume_3m", "dealer_momentum")
)

deal = [
    div(c("amount_financed"), c("book_value")).alias("ltv"),
    div(c("cash_down") + net_trade, c("sale_price")).alias("down_payment_share"),
    (net_trade < 0).cast(pl.Int8).alias("negative_equity"),
    div(c("addons"), c("amount_financed")).alias("addon_share"),
    (div(c("sale_price"), c("book_value")) - 1).alias("price_over_book"),
    (c("term") > 72).cast(pl.Int8).alias("long_term"),
    (c("payment") * c("term") - c("amount_financed")).alias("total_finance_charge"),
    (c("contract_apr") - c("buy_rate")).alias("rate_markup"),
]

vehicle_age = (c("decided_on").dt.year() - c("model_year")).clip(lower_bound=0)
vehicle = [
    vehicle_age.alias("vehicle_age"),
    (vehicle_age + c("term") / 12).alias("vehicle_age_at_maturity"),
    (c("mileage") / vehicle_age.clip(lower_bound=1)).alias("miles_per_year"),
]

capacity = [
    monthly_income.log1p().alias("log_monthly_income"),
    div(c("payment"), monthly_income).alias("pti"),
    div(c("payment") + c("_obligations").fill_null(0) + c("rent"), monthly_income).alias("dti"),
    (monthly_income - c("payment") - c("rent") - c("tl_total_debt")).alias("residual_income"),
    c("coapp_income").is_not_null().cast(pl.Int8).alias("has_coapplicant"),
    (c("job_time") / 12).alias("years_in_job"),
    pl.min_horizontal("job_time", "addr_time").alias("min_tenure"),
    c("fico").clip(450, 850).alias("fico_clipped"),
    pl.when(c("hh_type").is_in(["F1", "F2"])).then(0.9).otherwise(1.0).mul(monthly_income).alias("qualifying_income"),
    c("ach_state").eq("ACTIVE").cast(pl.Int8).alias("autopay"),
]

features = (
    apps.with_columns(month_start=c("decided_on").dt.truncate("1mo"))
    .join(bureau, on=KEY, how="left")
    .join(dealer, on=["dealer_id", "month_start"], how="left")
    .select(
        KEY,
        *deal,
        *vehicle,
        *capacity,
        "n_tradelines",
        "revolving_util",
        "has_prior_auto",
        "late30_24m",
        "file_depth_months",
        "dealer_volume_3m",
        "dealer_momentum",
        LABEL,
    )
)

if __name__ == "__main__":
    features.collect().write_parquet("lake/auto/epd_features.parquet")
