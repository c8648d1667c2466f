"""Card behaviour score: one row per account per monthly statement.

Scored on statement_date; label is bad_6m.
"""
from pathlib import Path

import polars as pl

DATA = Path("warehouse/cards")
ACCT = "account_id"


def ratio(num: pl.Expr, den: pl.Expr) -> pl.Expr:
    return pl.when(den != 0).then(num / den)


statements = pl.scan_parquet(DATA / "statements.parquet")
accounts = pl.scan_parquet(DATA / "accounts.parquet")

panel = statements.join(accounts, on=ACCT, how="left").sort(ACCT, "statement_date")

balance = pl.col("closing_balance")
limit = pl.col("credit_limit")

point_in_time = [
    ratio(balance, limit).alias("util"),
    (limit - balance).alias("open_to_buy"),
    (balance > limit).cast(pl.Int8).alias("over_limit"),
    ratio(pl.col("cash_advances"), pl.col("cash_advances") + pl.col("purchases")).alias("cash_share"),
    ratio(pl.col("purchases"), pl.col("purchase_count")).alias("avg_ticket"),
    ratio(pl.col("gambling_spend") / 100, pl.col("purchases")).alias("gambling_share"),
    (pl.col("interest_charged") + pl.col("fees_charged")).alias("cost_of_credit"),
    (balance * pl.col("apr") / 100 / 12).alias("interest_run_rate"),
    ratio(balance, pl.col("stated_income") / 12).alias("balance_in_months_income"),
    ratio(pl.col("min_due"), pl.col("stated_income") / 12).alias("min_due_burden"),
    (pl.col("statement_date") - pl.col("opened_date")).dt.total_days().alias("days_on_book"),
    (pl.col("statement_date") - pl.col("last_payment_date")).dt.total_days().alias("days_since_payment"),
    (pl.col("bureau_score") - pl.col("opening_score")).alias("score_drift"),
    pl.col("autopay").cast(pl.Int8).alias("on_autopay"),
    (balance + pl.col("days_past_due")).alias("arrears_exposure"),
    (pl.col("purchases") + pl.col("cash_advances") - pl.col("rewards_redeemed")).alias("net_spend"),
    ((pl.col("statement_date") - pl.col("birth_date")).dt.total_days() / 365.25)
    .cut([25, 40, 62], labels=["A", "B", "C", "D"])
    .alias("customer_segment"),
]

panel = panel.with_columns(point_in_time).with_columns(
    pay_ratio=ratio(pl.col("payments"), balance.shift(1).over(ACCT)),
    paid_minimum=(pl.col("payments") >= pl.col("min_due").shift(1).over(ACCT)).cast(pl.Int8),
    repayment_cover=ratio(pl.col("payments").shift(-1).over(ACCT), pl.col("min_due")),
    util_mean_6m=pl.col("util").rolling_mean(6).over(ACCT),
    util_change_3m=pl.col("util").diff(3).over(ACCT),
    purchases_sd_6m=pl.col("purchases").rolling_std(6).over(ACCT),
    dpd_max_12m=pl.col("days_past_due").rolling_max(12).over(ACCT),
    worst_dpd=pl.col("days_past_due").max().over(ACCT),
    late_cycles_to_date=(pl.col("days_past_due") > 0).cast(pl.Int32).cum_sum().over(ACCT),
    limit_change_12m=ratio(limit, limit.shift(12).over(ACCT)) - 1,
    declines_3m=pl.col("declined_auths").rolling_sum(3).over(ACCT),
    recent_bad_rate=pl.col("bad_6m").shift(1).rolling_mean(3).over(ACCT),
)

FEATURES = [
    "util", "open_to_buy", "over_limit", "cash_share", "avg_ticket", "gambling_share",
    "cost_of_credit", "interest_run_rate", "balance_in_months_income", "min_due_burden",
    "days_on_book", "days_since_payment", "score_drift", "on_autopay", "arrears_exposure",
    "net_spend", "customer_segment", "pay_ratio", "paid_minimum", "repayment_cover",
    "util_mean_6m", "util_change_3m", "purchases_sd_6m", "dpd_max_12m", "worst_dpd",
    "late_cycles_to_date", "limit_change_12m", "declines_3m", "recent_bad_rate",
]

if __name__ == "__main__":
    panel.select(ACCT, "statement_date", *FEATURES, "bad_6m").collect().write_parquet(
        DATA / "behaviour_train.parquet"
    )
