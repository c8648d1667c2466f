"""The commands for a first look: demo and app."""

import sys
from pathlib import Path
from typing import Annotated

from kgfe.cli import options as o
from kgfe.cli.options import option
from kgfe.cli.output import say, show
from kgfe.discriminator import reasoner
from kgfe.runs.folder import RunFolder


def demo(
    sample: Annotated[
        str, option("cholesterol, tumours, irises, or loans with their payments.", "NAME")
    ] = "cholesterol",
    seed: Annotated[int, option("Chooses the rows to hold out.", "N")] = 0,
    out: Annotated[Path | None, option("Save the tables, features and report.", "DIR")] = None,
    force: o.Force = False,
) -> None:
    """Run on a sample table, with no key, network or Java."""
    reasoner.start()
    from kgfe.runs.demo import demonstrate, files_of
    from kgfe.samples import load_sample

    table = load_sample(sample)
    folder = RunFolder(out, force=force, more=files_of(table)) if out else None
    say(f"{table.title}: {table.description}", bold=True)
    say(f"From {table.source}.", dim=True)
    shown = demonstrate(table, seed, verbose=sys.stderr.isatty())
    held = f"the {'latest' if table.time else 'other'} {len(shown.holdout)}"
    say(f"kgfe searched {len(shown.train)} rows, and never saw {held}.")
    say()
    show((shown.save(folder) if folder else shown.report()).to_terminal())
    say()
    say("A formula that makes no sense is rejected, however well it scores:")
    show(shown.audit.rows[0].to_terminal())
    say()
    if folder:
        say(f"Wrote the tables, their columns, the features and the report to {folder.path}.")
    history = " --related TABLES.yaml --time COLUMN" * bool(table.related)
    say(f"On your own table: kgfe fit DATA.csv --target COLUMN{history} --out run")


def app(
    port: Annotated[int, option("The port, on this machine only. 0 takes a free one.", "N")] = 8765,
    browser: Annotated[bool, option("Whether to open a browser.")] = True,
) -> None:
    """Work in a browser."""
    from kgfe.app import serve

    serve(port, browser)
