"""The commands on a table with history."""

import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import kgfe
from kgfe.cli import main
from kgfe.tables import delimited

LISTED = """\
payments:
  file: payments.csv
  on: {account: customer}
  time: paid at
  delay: 1 day
  missing: -999
  columns:
    amount: Amount paid, in EUR
"""
PAID = 'sum_over(payments.amount, "30 days")'
FIT = "--target loss --time applied --model linear --max-features 1 --jobs 1 --quiet"


def tables():
    """Accounts differ by letter case alone."""
    random, start = np.random.default_rng(0), pd.Timestamp("2023-01-01")
    accounts = np.array([f"{n}{letters}" for n in range(150) for letters in ("Ab", "aB")])
    loans = pd.DataFrame({"account": accounts, "income": random.uniform(20, 90, 300).round()})
    loans["applied"] = start + pd.to_timedelta(np.sort(random.integers(100, 300, 300)), "D")
    loans["loss"] = (loans.income + random.normal(0, 9, 300)).round()
    paid = pd.DataFrame({"customer": random.choice(accounts, 9000)})
    paid["paid at"] = start + pd.to_timedelta(random.integers(0, 300, 9000), "D")
    paid["amount"] = np.where(random.random(9000) < 0.1, -999, random.uniform(900, 2000, 9000))
    return loans, paid.round({"amount": 1})


def expected(loans, paid):
    pairs = loans.merge(paid[paid.amount > 0], left_on="account", right_on="customer")
    recent = pairs[(pairs.applied - pairs["paid at"]).dt.days.between(2, 30)]
    return recent.groupby("account").amount.sum().reindex(loans.account, fill_value=0).to_numpy()


def write(paid, path):
    paid.to_csv(path, index=False, sep=";", decimal=",", date_format="%d.%m.%Y")
    Path(path).write_text(Path(path).read_text().replace("-999,0", "-999"))


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    folder, (loans, paid) = tmp_path_factory.mktemp("bank"), tables()
    loans[:200].to_csv(folder / "loans.csv", index=False)
    loans[200:].to_csv(folder / "later.csv", index=False)
    (folder / "events").mkdir()
    write(paid, folder / "events" / "payments.csv")
    (folder / "events" / "list.yaml").write_text(LISTED)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        command = f"fit loans.csv {FIT} --related events/list.yaml --drop account --out run"
        assert main([*shlex.split(command), "--require", PAID]) == 0
    return folder


@pytest.fixture
def files(bank, run):
    shutil.copytree(bank, Path.cwd(), dirs_exist_ok=True)


def test_apply_reads_fresh_events_as_those_at_fit(files, run, monkeypatch):
    loans, paid = tables()
    run("apply run later.csv --related events/list.yaml --out a.csv")
    np.testing.assert_allclose(pd.read_csv("a.csv").iloc[:, -1], expected(loans[200:], paid))
    write(paid := paid[::-1][:8000], "today.csv")
    monkeypatch.setattr(delimited, "BLOCK", 512)
    run("apply run later.csv --related payments=today.csv --out b.csv")
    np.testing.assert_allclose(pd.read_csv("b.csv").iloc[:, -1], expected(loans[200:], paid))


def test_history_that_falls_short_is_named_and_changes_the_exit_code(files, run):
    paid = tables()[1]
    assert "--related" in run("apply run later.csv --out a.csv", code=2).err
    write(paid[paid["paid at"] < "2023-09-01"], "old.csv")
    said = run("apply run later.csv --related payments=old.csv --out a.csv -q", code=1).err
    assert "history is stale" in said and len(pd.read_csv("a.csv")) == 100
    said = run("evaluate run loans.csv later.csv --related payments=old.csv", code=1).err
    assert said.count("history is stale") == 1
    write(paid[paid["paid at"] > "2023-08-20"], "new.csv")
    said = run("apply run later.csv --related payments=new.csv --out b.csv", code=1).err
    assert "history is too short" in said
    write(paid.assign(customer="x" + paid.customer), "other.csv")
    said = run("apply run later.csv --related payments=other.csv --out c.csv", code=2).err
    assert "No row finds anything" in said and not Path("c.csv").exists()


def test_evaluate_curate_and_export(files, run):
    printed = run("evaluate run loans.csv later.csv --related events/list.yaml --format json").out
    assert json.loads(printed)
    added = 'top=coalesce(max_over(payments.amount, "60 days"), 0)'
    run("curate run loans.csv --related events/list.yaml --out more -q --add", added)
    run("apply more later.csv --related payments=events/payments.csv --out a.csv")
    assert pd.read_csv("a.csv").top.between(900, 2000).mean() > 0.9
    assert 'FROM "bank"."paid"' in run("export run --to sql --related payments=bank.paid").out


def test_no_related_file_is_replaced(files, run):
    command = "apply run later.csv --related events/list.yaml --force --out events/payments.csv"
    assert "input" in run(command, code=2).err


@pytest.mark.parametrize(
    ("listed", "said"),
    [
        ("", "under its name"),
        ("file: a.csv\non: account", "under its name"),
        ("payments:\n  on: account", "name its `file`"),
        ("payments:", "name its `file`"),
        ("payments: {file: a.csv, tiem: at}", "Did you mean 'time'"),
        ("payments: {file: a.csv, long: item}", "two columns"),
        ("payments: {file: a.csv, skip: [1]}", "`skip` cannot be"),
        ("payments: {file: a.csv, delay: }", "`delay` cannot be blank"),
        ("payments: {file: a.csv}", "a.csv: Cannot read the file"),
        ("payments: {file: events/payments.csv, on: account}", "no key column 'account'"),
        ("payments: {file: events/payments.csv, on: customer}", "in the main table 'customer'"),
        (LISTED.replace("1 day", "soon").replace("file: ", "file: events/"), "no length of time"),
        ("payments: {file: odd.csv, on: account, time: at}", "`dayfirst` in its YAML entry"),
    ],
)
def test_a_bad_list_gets_a_clear_error(files, run, listed, said):
    Path("list.yaml").write_text(listed)
    Path("odd.csv").write_text("account,at\n1Ab,01/02/2023\n")
    assert said in run(f"fit loans.csv {FIT} --related list.yaml --out b", code=2).err


def test_a_later_list_must_match_the_set(files, run):
    command = "apply run later.csv --out a.csv --related"
    assert "Did you mean 'payments'" in run(command, "payment=a.csv", code=2).err
    assert "YAML file" in run(command, "events/payments.csv", code=2).err
    Path("events/list.yaml").write_text(LISTED.replace("1 day", "2 days"))
    assert "fitted with a delay of 1 day" in run(command, "events/list.yaml", code=2).err


def test_a_labelled_file_describes_a_related_table(files, run):
    paid = tables()[1].rename(columns={"customer": "account", "paid at": "at", "amount": "v1"})
    paid.to_stata("p.dta", write_index=False, variable_labels={"v1": "Amount paid, in EUR"})
    Path("list.yaml").write_text("p: {file: p.dta, on: account, time: at}")
    run(f"fit loans.csv {FIT} --related list.yaml --out b --require", 'max_over(p.v1, "all")')
    assert kgfe.load("b/features.json").features_[0].unit == "EUR"


def test_rows_without_a_target_are_still_history(run):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"machine": np.arange(600) % 3, "hour": np.arange(600) // 3})
    rows["load_kw"] = random.normal(50, 9, 600).round(1)
    rows["y"] = (rows.load_kw.shift(3) + random.normal(size=600)).where(rows.hour % 2 == 1)
    rows[:450].to_csv("a.csv", index=False)
    rows[450:].to_csv("b.csv", index=False)
    fit = "fit a.csv --target y --time hour --history machine --horizon 2 -q --jobs 1"
    formulas = 'last_over(earlier.load_kw, "all")', 'mean_over(earlier.y, "2 events")'
    run(f"{fit} --max-features 2 --out run --require", formulas[0], "--require", formulas[1])
    assert kgfe.load("run/features.json").run_["gain"]["percent"] > 70
    assert "error fell" in run("evaluate run a.csv b.csv").out
    run("apply run b.csv --related earlier=a.csv --out c.csv")
    scored = pd.read_csv("c.csv")
    np.testing.assert_array_equal(scored.iloc[:, -2], rows.load_kw[447:-3])
    np.testing.assert_allclose(scored.iloc[0, -1], rows.y[[435, 441]].mean())


def test_a_tariff_takes_a_loss_and_an_exposure(run):
    random = np.random.default_rng(0)
    policies = pd.DataFrame({"age": random.integers(18, 80, 2000), "Years": random.random(2000)})
    policies["claims"] = random.poisson(policies.Years * np.where(policies.age < 30, 3, 0.5))
    policies.to_csv("a.csv", index=False)
    options = "--loss poisson --exposure years --monotone age=falling --model linear --jobs 1"
    run(f"fit a.csv --target claims {options} --drop Years --out run -q")
    recorded = kgfe.load("run/features.json").run_
    assert (recorded["loss"], recorded["exposure"]) == ("poisson", "Years")
    assert "deviance" in run("evaluate run a.csv a.csv").out
