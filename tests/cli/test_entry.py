from pathlib import Path

import pytest

import kgfe

FIT = "fit loans.csv --target loss --model linear --out new"


def test_help_lists_the_commands(run):
    words = set(run("--help").out.split())
    assert {"demo", "fit", "apply", "evaluate", "annotate", "audit", "export"} <= words


def test_version_and_no_command(run):
    assert run("--version").out == f"kgfe {kgfe.__version__}\n"
    assert "Commands:" in run("").out
    assert "--dayfirst" in run("evaluate -h").out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fitt", "No such command"),
        ("fit loans.csv --out new", "--target"),
        ("fit loans.csv --target loss", "--out"),
        ("fit absent.csv --target loss --out new", "absent.csv"),
        ("fit empty.csv --target loss --out new", "empty"),
        ("fit header.csv --target loss --out new", "no rows"),
        ("fit loans.csv --target los --out new", "Did you mean 'loss'"),
        ("fit loans.csv --target client --out new", "classes"),
        ("fit loans.csv --target '[red]\x1b[2J' --out new", "'[red]\\x1b[2J'"),
        ("fit loans.csv --target loss --out loans.csv", "not a folder"),
        ("fit loans.csv --target loss --out run", "--force"),
        (f"{FIT} --drop incme", "Did you mean 'income'"),
        (f"{FIT} --drop loss", "cannot be dropped"),
        (f"{FIT} --groups clint", "Did you mean 'client'"),
        (f"{FIT} --time open", "Did you mean 'opened'"),
        (f"{FIT} --protected hight", "Did you mean 'height'"),
        (f"{FIT} --require 'debt +'", "ends too early"),
        (f"{FIT} --ban lg", "no operator"),
        (f"{FIT} --model tree", "tree"),
        (f"{FIT} --seed many", "--seed"),
        (f"{FIT} --columns absent.yaml", "absent.yaml"),
        (f"{FIT} --ontology absent.ttl", "absent.ttl"),
        (f"{FIT} --replay llm.jsonl", "--llm"),
        (f"{FIT} --decimal x", "--decimal"),
        ("apply run loans.csv --out loans.csv --force", "is the input"),
        ("apply run loans.csv --out run/features.json --force", "is the input"),
        ("apply run loans.csv --out later.csv", "--force"),
        ("apply run loans.csv --out new.docx", "ending"),
        ("apply run header.csv --out new.csv", "no column"),
        ("apply columns.yaml loans.csv --out new.csv", "damaged"),
        ("evaluate run loans.csv later.csv --out new.pdf", "ending"),
        ("annotate loans.csv --out columns.yaml", "--force"),
        ("annotate loans.csv --columns columns.yaml --out columns.yaml --force", "is the input"),
        ("audit absent.txt --columns columns.yaml", "absent.txt"),
        ("audit run/features.json --min-grade good", "no grade"),
        ("export run --to cobol", "cobol"),
        ("export run --to sql --dialect oracel", "oracel"),
        ("curate run --out run --force", "is the input"),
        ("curate run --out new --rename a", "OLD=NEW"),
        ("curate run loans.csv --out new --add 'debt + height'", "dimension-mismatch"),
        ("ontology check absent.ttl", "absent.ttl"),
        ("demo --sample none", "no sample"),
    ],
)
def test_an_error_is_one_line_and_changes_no_file(run, loans, command, cause):
    Path("empty.csv").touch()
    Path("header.csv").write_text("other,loss\n")

    def files():
        return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}

    before = files()
    [line] = run(command, code=2).err.splitlines()
    assert line.startswith("Error: ")
    assert cause in line
    assert files() == before
