"""An audit of 1,000 formulas, and one of a large dbt project, against an audit of one formula.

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

import yaml

import kgfe

REPEATS = 5
MODELS, WIDTH, LAYERS = 200, 25, 5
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
SQL = [
    "{} / nullif({}, 0)",
    "coalesce({}, 0) - {}",
    "{} * {}",
    "case when {} > 0 then {} / {} end",
    "ln(1 + {})",
    "avg({}) over (partition by a.id)",
    "round({}, 2)",
]


def formulas(count: int) -> list[str]:
    """All different, with one or two operators."""
    draw, found = random.Random(0), dict[str, None]()
    while len(found) < count:
        found[draw.choice(SHAPES).format(*draw.sample(list(COLUMNS), 3))] = None
    return list(found)


def write_project(folder: Path) -> None:
    """Five layers of models. Each joins two of the layer before, and documents its columns."""
    draw, each_layer = random.Random(0), MODELS // LAYERS
    (folder / "models").mkdir(parents=True)
    (folder / "dbt_project.yml").write_text("name: large\n")
    for number in range(MODELS):
        layer = number // each_layer
        names = [f"f{i}" for i in range(WIDTH)] if layer else list(COLUMNS)
        before = range((layer - 1) * each_layer, layer * each_layer)
        own = f"source('raw', 't{number}')"
        tables = [f"ref('m{i}')" for i in draw.sample(before, 2)] if layer else [own, own]
        operands = [f"{table}.{name}" for table in "ab" for name in names]
        lines = [
            draw.choice(SQL).format(*draw.sample(operands, 3)) + f" as f{i}" for i in range(WIDTH)
        ]
        (folder / f"models/m{number}.sql").write_text(
            "select a.id,\n" + ",\n".join(lines) + f"\nfrom {{{{ {tables[0]} }}}} a\n"
            f"left join {{{{ {tables[1]} }}}} b on a.id = b.id\n"
        )
        columns = [{"name": f"f{i}", "description": f"Feature {i}"} for i in range(WIDTH)]
        schema: dict = {"models": [{"name": f"m{number}", "columns": columns}]}
        if not layer:
            columns = [{"name": name, "description": words} for name, words in COLUMNS.items()]
            schema["sources"] = [
                {"name": "raw", "tables": [{"name": f"t{number}", "columns": columns}]}
            ]
        (folder / f"models/m{number}.yml").write_text(yaml.safe_dump(schema))


def compare(label: str, one: Callable[[], object], many: Callable[[], object]) -> None:
    seconds: list[list[float]] = [[], []]
    for _ in range(REPEATS):
        for times, job in zip(seconds, (one, many), strict=True):
            start = time.perf_counter()
            job()
            times.append(time.perf_counter() - start)
    short, long = map(median, seconds)
    print(f"{label}: one formula {short:.3f} s, against {long:.3f} s, ratio {long / short:.1f}")


def command(path: Path) -> str:
    done = subprocess.run([sys.executable, "-m", "kgfe", "audit", path], capture_output=True)
    if done.returncode > 1:
        sys.exit(done.stderr.decode())
    return done.stdout.decode()


def main() -> None:
    one, many = (partial(kgfe.audit, formulas(count), COLUMNS) for count in (1, 1000))
    print(many().headline)
    compare("1,000 formulas, kgfe.audit", one, many)
    with tempfile.TemporaryDirectory() as folder:
        short, long, project = (Path(folder, name) for name in ("1.json", "1000.json", "dbt"))
        for path in short, long:
            path.write_text(json.dumps({"columns": COLUMNS, "formulas": formulas(int(path.stem))}))
        write_project(project)
        compare("1,000 formulas, the command", partial(command, short), partial(command, long))
        print(kgfe.audit(project).headline)
        compare("dbt project, the command", partial(command, short), partial(command, project))


if __name__ == "__main__":
    main()
