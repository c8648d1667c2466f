"""US credit card behaviour score: one row per account per statement, scored on the statement date."""

import polars as pl

ACCT = "acct_id"
c = pl.col


def div(num: pl.Expr, den: pl.Expr) -> pl.Expr:
    return pl.when(den != 0).then(num / den)


def trailing_sum(name: str, n: int) -> pl.Expr:
    return c(name).rolling_sum(window_size=n).over(ACCT)


def build(statements: pl.LazyFrame, accounts: pl.LazyFrame) -> pl.LazyFrame:
    base = (
        statements.join(accounts, on=ACCT, how="left")
        .sort(ACCT, "stmt_date")
        .with_columns(
            _util=div(c("stmt_balance"), c("credit_line")),
            _opening=c("stmt_balance").shift(1).over(ACCT),
            _due=c("min_due").shift(1).over(ACCT),
        )
    )

    exposure = [
        c("_util").alias("util"),
        c("_util").rolling_max(window_size=6).over(ACCT).alias("util_max_6"),
        (c("_util") - c("_util").shift(3).over(ACCT)).alias("util_delta_3"),
        (c("_util").shift(-1).over(ACCT) - c("_util")).alias("util_momentum"),
        (c("credit_line") - c("stmt_balance")).alias("open_to_buy"),
        (c("credit_line") - c("stmt_balance") - c("pending_auth")).alias("net_headroom"),
        (c("stmt_balance") > c("credit_line")).cast(pl.Int8).alias("overlimit"),
        div(c("credit_line"), c("opening_line")).alias("line_growth"),
        div(c("stmt_balance"), c("stated_income") / 12).alias("balance_in_months_income"),
    ]

    repayment = [
        div(c("payments"), c("_opening")).alias("payment_rate"),
        div(c("payments"), c("_due")).alias("paid_to_minimum"),
        (c("payments") >= c("_opening")).cast(pl.Int8).alias("paid_in_full"),
        c("dpd").rolling_max(window_size=12).over(ACCT).alias("worst_dpd_12"),
        (c("dpd") > 0).cast(pl.Int32).rolling_sum(window_size=6).over(ACCT).alias("late_cycles_6"),
        c("dpd").max().over(ACCT).alias("worst_dpd_ever"),
        trailing_sum("nsf_count", 6).alias("nsf_6"),
        (c("stmt_date") - c("last_payment_date")).dt.total_days().alias("days_since_payment"),
        c("autopay").cast(pl.Int8).alias("on_autopay"),
    ]

    spend = [
        div(trailing_sum("cash_adv", 3), trailing_sum("cash_adv", 3) + trailing_sum("purchases", 3)).alias("cash_share_3"),
        div(c("purchases"), c("purchase_count")).alias("avg_ticket"),
        div(trailing_sum("purchases", 3) / 3, trailing_sum("purchases", 12) / 12).alias("spend_trend"),
        div(c("declines"), c("auth_attempts")).alias("decline_rate"),
        (c("fees") + c("interest")).alias("cycle_charges"),
        (c("stmt_balance") * c("apr") / 100 / 12).alias("monthly_carry_cost"),
        c("top_mcc").rolling_mean(window_size=6).over(ACCT).alias("merchant_mix_6"),
    ]

    profile = [
        ((c("stmt_date") - c("open_date")).dt.total_days() / 30.44).alias("months_on_book"),
        (c("fico_refresh") - c("fico_orig")).alias("fico_drift"),
        c("inquiries_6m").clip(0, 10).alias("inquiries_capped"),
        ((c("stmt_date") - c("birth_date")).dt.total_days() / 365.25 >= 62)
        .cast(pl.Int8)
        .mul(c("_util"))
        .alias("lifestage_util"),
        (c("stmt_balance") - c("recovered_amt").fill_null(0)).alias("net_exposure"),
    ]

    return base.select(ACCT, "stmt_date", *exposure, *repayment, *spend, *profile, "chargeoff_12m")


if __name__ == "__main__":
    build(
        pl.scan_parquet("lake/statements.parquet"),
        pl.scan_parquet("lake/accounts.parquet"),
    ).collect().write_parquet("lake/behaviour_features.parquet")
