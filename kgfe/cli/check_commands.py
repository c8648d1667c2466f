"""The commands that check what people wrote: annotate, audit and ontology check."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from kgfe.cli import options as o
from kgfe.cli.options import Texts, argument, option
from kgfe.cli.output import emit, form_of, present, say, show
from kgfe.discriminator import reasoner
from kgfe.errors import InputError
from kgfe.report.phrases import count
from kgfe.report.text_table import Grid
from kgfe.tables.atomic import check_output
from kgfe.tables.reading import Reading, column_named

if TYPE_CHECKING:
    from kgfe.knowledge.grounding import Annotation


@o.reads_tables
def annotate(
    data: o.Data,
    *,
    out: Annotated[Path | None, option("The YAML file to write. Else it prints.", "FILE")] = None,
    columns: o.Columns = None,
    target: Annotated[str | None, option("The column to predict, to leave out.", "COLUMN")] = None,
    description: o.Description = "",
    ontology: o.Ontologies = None,
    strict: o.Strict = False,
    llm: Annotated[str | None, option("Ask this model about unknown columns.", "MODEL")] = None,
    force: o.Force = False,
    quiet: o.Quiet = False,
    reading: Reading,
) -> None:
    """Draft a columns file, to correct and pass back as --columns."""
    check_output(out, [data, columns, *(ontology or ())], force)
    if out and out.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"Cannot write {out}: use the ending .yaml.")
    from kgfe.knowledge import grounding
    from kgfe.knowledge.graph import load_graph
    from kgfe.knowledge.grounding.declarations import with_labels
    from kgfe.knowledge.grounding.unit_signs import with_signs
    from kgfe.tables.files import read_table

    frame, reading = read_table(data, reading)
    target = target and column_named(target, list(frame), "target column")
    described = with_labels(grounding.read_entries(columns, frame.columns), reading)
    if not strict:
        described = with_signs(frame, described, reading, load_graph(ontology or ()), description)
    annotation = grounding.annotate(
        frame, described, ontology or (), description, target=target, strict=strict
    )
    if llm:
        from kgfe.proposers.llm import draft_columns

        annotation = draft_columns(annotation, frame, llm, description)
    emit(annotation.to_yaml(), out)
    if out and not quiet:
        _show_annotation(annotation)
        say(f"Wrote {out}. Correct it, and pass it back with --columns.")


def _show_annotation(annotation: "Annotation") -> None:
    table = annotation.to_frame()[["role", "unit", "concept", "protected"]]
    headers = ["Column", *map(str.title, table.columns)]
    show(Grid(headers, "twttt", list(table.itertuples())).compact().to_terminal())
    say()
    for name, column in annotation.grounding.columns.items():
        drafted = annotation.drafts[name].notes if name in annotation.drafts else ()
        masked = [f"masked as missing: {column.masked}"] if column.masked else []
        for text in (*column.warnings, *masked, *drafted):
            say(f"{name}: {text}", fg="yellow")
    for text in annotation.warnings:
        say(text, fg="yellow")


@o.reads_tables
def audit(
    sources: Annotated[
        list[Path],
        argument(
            "SQL, Python, notebooks, workbooks or folders; or one list of formulas.", "FILE..."
        ),
    ],
    *,
    columns: o.Columns = None,
    data: Annotated[Path | None, option("Look at the values in this table too.", "FILE")] = None,
    target: Annotated[str | None, option("The column that no feature may read.", "COLUMN")] = None,
    time: Annotated[str | None, option("The column with each row's cut-off.", "COLUMN")] = None,
    dialect: Annotated[str | None, option("Of SQL. Else it is detected.", "NAME")] = None,
    ontology: o.Ontologies = None,
    min_grade: o.MinGrade = "sound",
    allow: Annotated[Texts, option("A protected attribute to allow. Repeatable.", "NAME")] = None,
    exceptions: Annotated[Path | None, option("Accepted findings, with reasons.", "FILE")] = None,
    allow_empty: Annotated[
        bool, option("Pass code with no feature.", None, "--allow-empty")
    ] = False,
    form: Annotated[
        Literal["table", "json", "markdown", "html", "sarif"] | None,
        option("By default a table, or what the ending of --out says.", None, "--format"),
    ] = None,
    out: Annotated[Path | None, option("Write a .html, .md, .json or .sarif file.", "FILE")] = None,
    force: o.Force = False,
    reading: Reading,
) -> int:
    """Judge features written anywhere.

    Exits 0 if all are accepted, 1 if any is rejected or not assessed, and 2 if it could not run.
    """
    is_sarif = out is not None and out.suffix.lower() == ".sarif"
    chosen = form_of(form or ("sarif" if is_sarif else None), out)
    inputs = [*sources, *map(o.saved_set, sources), columns, data, exceptions, *(ontology or ())]
    check_output(out, inputs, force)
    reasoner.start()
    from kgfe import auditing

    result = auditing.audit(
        sources if sources[1:] else sources[0], columns, ontology or (), min_grade, o.split(allow),
        data, target, time=time, dialect=dialect, exceptions=exceptions, reading=reading,
    )  # fmt: skip
    if result.settings["sources"] and not (result.rows or allow_empty):
        raise InputError(f"Found no feature in {', '.join(result.settings['sources'])}.")
    present(result, chosen, out)
    return 0 if result.passed else 1


def check(
    files: Annotated[list[Path], argument("Ontologies that are used together.", "FILE...")],
) -> int:
    """Look for faults in ontologies.

    Exits 0 if there is none, 1 if there are any, and 2 if it could not run.
    """
    reasoner.start()
    from kgfe.discriminator.consistency import check_ontology

    findings = check_ontology(files)
    for finding in findings:
        say(f"{finding.kind}: {finding.message}", fg="red" if finding.is_error else None)
        for axiom in finding.axioms:
            say(f"    {axiom}")
    faults = sum(finding.is_error for finding in findings)
    say(f"Found {count(faults, 'fault')}." if faults else "Found no fault.")
    return 1 if faults else 0
