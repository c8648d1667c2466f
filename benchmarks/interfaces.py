"""The CPU seconds of fit, report, apply and audit, through Python, the command and the workbench.

python benchmarks/interfaces.py [ROWS ...]

Each route runs in a fresh process, and its time includes that of HermiT. Python and the workbench
first run on another table, since a visitor pays for their start only once. A command pays each
time. Needs psutil.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
import psutil

SIZES, REPEATS = (1_000, 100_000), 3
TARGET = "defaulted"
QUERY = """
SELECT debt_usd / NULLIF(income_usd, 0) AS burden, balance_usd / limit_usd AS used,
    term_months - employed_years AS spare, LN(loan_usd) AS size,
    loan_usd / AVG(loan_usd) OVER (PARTITION BY region) AS relative
FROM loans
"""

Steps = Iterator[str]
"""A route does a step, and then yields its name."""


def write_inputs(folder: Path, rows: int) -> tuple[Path, Path]:
    random = np.random.default_rng(rows)
    value, income, limit = (random.lognormal(mean, 0.5, rows) for mean in (12, 11, 9))
    loan, debt, balance = (each * random.beta(3, 3, rows) for each in (value, income, limit))
    risk = 5 * loan / value + 3 * debt / income + 4 * balance / limit - 7
    loans = {
        "loan_usd": loan,
        "property_value_usd": value,
        "debt_usd": debt,
        "income_usd": income,
        "balance_usd": balance,
        "limit_usd": limit,
        "term_months": random.choice([120, 240, 360], rows),
        "employed_years": random.gamma(2, 3, rows),
        "region": random.choice(["north", "south", "east", "west"], rows),
        TARGET: (random.logistic(risk) > 0).astype(int),
    }
    pd.DataFrame(loans).round(1).to_csv(table := folder / "loans.csv", index=False)
    (query := folder / "features.sql").write_text(QUERY)
    return table, query


def python(table: Path, query: Path) -> Steps:
    import kgfe
    from kgfe.features.applying import apply_file

    frame = pd.read_csv(table)
    engineer = kgfe.FeatureEngineer().fit(frame.drop(columns=TARGET), frame[TARGET])
    yield "fit"
    engineer.report().to_html(table.with_name("report.html"))
    yield "report"
    for ending in "csv", "xlsx":
        apply_file(engineer.feature_set_, table, table.with_name(f"out.{ending}"))
        yield f"apply to .{ending}"
    kgfe.audit(query, data=table, target=TARGET).to_html(table.with_name("audit.html"))
    yield "audit"


def command(table: Path, query: Path) -> Steps:
    def kgfe(*arguments: str | Path, exit_code: int = 0) -> None:
        line = [sys.executable, "-m", "kgfe", *arguments]
        done = subprocess.run(line, cwd=table.parent, capture_output=True, text=True, check=False)
        assert done.returncode == exit_code, done.stderr

    kgfe("fit", table, "--target", TARGET, "--out", "run")
    yield "fit"  # and the report, which it always writes
    for ending in "csv", "xlsx":
        kgfe("apply", "run/features.json", table, "--out", f"out.{ending}")
        yield f"apply to .{ending}"
    kgfe("audit", query, "--data", table, "--target", TARGET, "--out", "audit.html", exit_code=1)
    yield "audit"


def workbench(table: Path, query: Path) -> Steps:
    """Every page that a visitor would load, with no browser or socket."""
    from kgfe.app.flask_app import create_app
    from kgfe.app.visitors import Visitors

    with closing(Visitors()) as visitors:
        client = create_app(visitors).test_client()

        def ask(path: str, **form: Any) -> None:
            sent = {"method": "POST", "data": form} if form else {}
            origin = {"Origin": "http://localhost"}
            page = client.open(path, headers=origin, follow_redirects=True, buffered=True, **sent)
            assert page.status_code == 200, path

        ask("/table/upload", file=(table.open("rb"), table.name))
        bench = visitors.find(client.get_cookie("kgfe-").value).bench
        ask("/table/target", target=list(bench.preview).index(TARGET), stamp=bench.setup.stamp)
        ask("/search")
        ask("/search/start", lineup="default")
        bench.job.thread.join()
        ask("/search")
        yield "fit"
        ask("/download")
        ask("/download/report?set=default")
        yield "report"
        for ending in "csv", "xlsx":
            ask(f"/download/table?set=default&format={ending}")
            yield f"apply to .{ending}"
        ask("/audit/start", file=(query.open("rb"), query.name), table="on")
        yield "audit"


def cpu_seconds() -> float:
    """Of this process and its descendants, whether they have ended or not."""
    own = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in (own, *own.children(recursive=True)))


def timed(route: Callable[[Path, Path], Steps], rows: int) -> dict[str, float]:
    seconds = {}
    for size in [rows] if route is command else [300, rows]:
        with tempfile.TemporaryDirectory() as folder:
            steps, start = route(*write_inputs(Path(folder), size)), cpu_seconds()
            for step in steps:
                seconds[step], start = cpu_seconds() - start, cpu_seconds()
    return seconds


def main(sizes: list[int]) -> None:
    routes = python, command, workbench
    print("| Rows | Step | Python | Command | Workbench |\n|---|---|---|---|---|")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for rows in sizes:
            rounds = [list(pool.map(timed, routes, [rows] * len(routes))) for _ in range(REPEATS)]
            for step in rounds[0][0]:
                cells = (
                    f"{median(run[step] for run in runs):.2f}" if step in runs[0] else "in fit"
                    for runs in zip(*rounds, strict=True)
                )
                print(f"| {rows:,} | {step} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:] or SIZES)))
