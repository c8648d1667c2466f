"""An audit of 1,000 formulas against an audit of one, in a new process and in a warm one.

python benchmarks/audit_speed.py
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import kgfe

REPEATS = 5
COLUMNS = {
    "debt": "Total debt, in USD",
    "income": "Income, in USD per year",
    "rent": "Rent, in USD per month",
    "limit": "Credit limit, in USD",
    "balance": "Card balance, in USD",
    "term": "Term of the loan, in months",
    "tenure": "Time with the employer, in years",
    "age": "Age of the applicant, in years",
    "accounts": "Number of open accounts",
    "rate": "Interest rate, in percent",
    "region": "Sales region",
    "sex": "Sex of the applicant",
}
SHAPES = [
    *(f"{{}} {sign} {{}}" for sign in "+-*/"),
    *(f"({{}} {inner} {{}}) {outer} {{}}" for inner in "+-*/" for outer in "-*/"),
    "log({} / {})",
    "sqrt({}) * {}",
    "{} / group_mean({}, region)",
]


def formulas(count: int) -> list[str]:
    """All different, with one or two operators."""
    draw, found = random.Random(0), dict[str, None]()
    while len(found) < count:
        found[draw.choice(SHAPES).format(*draw.sample(list(COLUMNS), 3))] = None
    return list(found)


def compare(label: str, one: Callable[[], object], many: Callable[[], object]) -> None:
    seconds: list[list[float]] = [[], []]
    for _ in range(REPEATS):
        for times, job in zip(seconds, (one, many), strict=True):
            start = time.perf_counter()
            job()
            times.append(time.perf_counter() - start)
    short, long = map(median, seconds)
    print(f"{label}: one {short:.3f} s, 1,000 {long:.3f} s, ratio {long / short:.1f}")


def command(folder: Path, count: int) -> None:
    (path := folder / "formulas.json").write_text(
        json.dumps({"columns": COLUMNS, "formulas": formulas(count)})
    )
    done = subprocess.run([sys.executable, "-m", "kgfe", "audit", path], capture_output=True)
    if done.returncode > 1:
        sys.exit(done.stderr.decode())


def main() -> None:
    one, many = (partial(kgfe.audit, formulas(count), COLUMNS) for count in (1, 1000))
    print(many().headline)
    compare("warm, kgfe.audit", one, many)
    with tempfile.TemporaryDirectory() as folder:
        compare("cold, kgfe audit", *(partial(command, Path(folder), n) for n in (1, 1000)))


if __name__ == "__main__":
    main()
