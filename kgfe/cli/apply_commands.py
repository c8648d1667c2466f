"""The commands that use a saved set: apply, evaluate and export."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from kgfe.cli import options as o
from kgfe.cli.options import argument, option
from kgfe.cli.output import emit, form_of, history_said, present, say
from kgfe.report import Report
from kgfe.report.phrases import count
from kgfe.tables.atomic import check_output
from kgfe.tables.reading import Reading, column_named

if TYPE_CHECKING:
    from kgfe.features.applying import Applied


@o.reads_tables
def apply(
    features: o.Features,
    data: o.Data,
    *,
    out: Annotated[Path, option("A .csv, .tsv, .parquet or .xlsx file.", "FILE")],
    related: o.Related = None,
    force: o.Force = False,
    quiet: Annotated[bool, option("Print only drift and errors.", None, "--quiet", "-q")] = False,
    reading: Reading,
) -> int:
    """Add the saved features to a table, and keep all its columns.

    Exits 1, after writing the file, if the history is absent, too short for a window or stale.
    """
    listing = o.listing(related)
    check_output(out, [features, data, *listing.paths], force)
    from kgfe.features import load
    from kgfe.features.applying import apply_file
    from kgfe.runs.related_files import read_for_set

    fitted = load(features)
    applied = apply_file(fitted, data, out, reading, force, read_for_set(listing, fitted))
    faults = [finding.sentence for finding in applied.history]
    for finding in applied.findings:
        if finding in faults:
            say(finding, err=True, fg="red")
        else:
            say(f"Drift: {finding}", err=True, fg="yellow")
    if not quiet:
        _tell(applied, out)
    return 1 if faults else 0


def _tell(applied: "Applied", out: Path) -> None:
    for name, rows in applied.masked.items():
        if rows:
            say(f"Masked: formulas took {count(rows, 'value')} of {name} for missing.")
    for name, written in applied.columns.items():
        if written != name:
            say(f"The table has a column {name} already, so the new one is {written}.")
    say(f"Wrote {out}: {count(applied.rows, 'row')}, {count(len(applied.columns), 'new column')}.")


@o.reads_tables
def evaluate(
    features: o.Features,
    train: Annotated[Path, argument("The table to fit the model on.", "TRAIN")],
    holdout: Annotated[Path, argument("Rows that the search never saw.", "HOLDOUT")],
    *,
    target: Annotated[str | None, option("The column to predict.", "COLUMN")] = None,
    model: Annotated[str | None, option("lightgbm, forest or linear.", "NAME")] = None,
    related: o.Related = None,
    loss: o.Loss = None,
    exposure: o.Exposure = None,
    metric: o.Metric = None,
    time: Annotated[str | None, option("Give the gain by period of this.", "COLUMN")] = None,
    groups: o.Groups = None,
    weights: o.Weights = None,
    jobs: o.Jobs = -1,
    form: o.Form = None,
    out: o.Document = None,
    force: o.Force = False,
    reading: Reading,
) -> int:
    """Score the saved features on a holdout. Settings default to the run's.

    Exits 1, after scoring, if the history is absent, too short for a window or stale.
    """
    chosen, listing = form_of(form, out), o.listing(related)
    check_output(out, [features, train, holdout, *listing.paths], force)
    from kgfe import review
    from kgfe.features import load
    from kgfe.runs.related_files import read_for_set, with_unlabelled
    from kgfe.runs.training import read_labelled

    fitted, tables = load(features), []
    events = read_for_set(listing, fitted)
    for path in train, holdout:
        table, unlabelled = read_labelled(fitted, path, target, reading)
        tables.append(table)
        if len(unlabelled):
            events = with_unlabelled(events, fitted, unlabelled)
            say(f"Left out {count(len(unlabelled), 'row')} of {path} with no target.", err=True)
    given = {"target": target, "time": time, "groups": groups, "weights": weights}
    given["exposure"] = exposure
    names = {key: column_named(name, list(tables[0])) for key, name in given.items() if name}
    settings: dict[str, Any] = {"loss": loss, "estimator": model, "scoring": metric, "n_jobs": jobs}
    settings |= {"related": events or None, **names}
    with history_said() as faults:
        evaluation = review.evaluate(fitted, tables[0], tables[1], **settings)
    present(Report.of(fitted, evaluation=evaluation), chosen, out)
    return 1 if faults else 0


def export(
    features: o.Features,
    *,
    to: Annotated[Literal["sql", "python"], option("The language.")],
    dialect: Annotated[
        str, option("duckdb, postgres, spark, bigquery or snowflake.", "NAME")
    ] = "duckdb",
    table: Annotated[str, option("The table that the query reads.", "NAME")] = "data",
    related: Annotated[
        o.Texts, option("The database's name for a related table. Repeatable.", "NAME=TABLE")
    ] = None,
    out: Annotated[Path | None, option("Write the code to a file.", "FILE")] = None,
    force: o.Force = False,
) -> None:
    """Print the saved features as SQL or plain Python."""
    check_output(out, [features], force)
    from kgfe.features import load

    fitted, names = load(features), o.pairs(related, "--related", "NAME=TABLE")
    emit(fitted.to_sql(dialect, table, names) if to == "sql" else fitted.to_python(), out)
