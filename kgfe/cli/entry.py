"""The list of commands, and how each way of ending becomes an exit code."""

import atexit
import gc
import os
import sys
import threading
import traceback
from collections.abc import Sequence
from typing import Annotated

import typer

from kgfe import __version__
from kgfe.cli import apply_commands, check_commands, demo_commands, fit_commands
from kgfe.cli.output import complain
from kgfe.errors import OUT_OF_MEMORY, KgfeError

FAILED, INTERRUPTED = 2, 130

# Plain help: drawing it with Rich would double the time that it takes.
app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
ontology = typer.Typer(help="Work with your own ontologies.", rich_markup_mode=None)
for command in (
    demo_commands.demo,
    fit_commands.fit,
    apply_commands.apply,
    apply_commands.evaluate,
    check_commands.annotate,
    check_commands.audit,
    apply_commands.export,
    fit_commands.curate,
    demo_commands.app,
):
    app.command()(command)
ontology.command()(check_commands.check)
app.add_typer(ontology, name="ontology")


@app.callback(invoke_without_command=True)
def kgfe(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Find features that improve a model and that a reasoner has checked. Start with: kgfe demo"""
    if version or context.invoked_subcommand is None:
        typer.echo(f"kgfe {__version__}" if version else context.get_help())
        raise typer.Exit


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, by default the process's own, and return its exit code."""
    if arguments is None:
        # Collecting the libraries' objects, as they load and at exit, costs a sixth of a short run.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    code = _run(sys.argv[1:] if arguments is None else list(arguments))
    if code == INTERRUPTED and arguments is None:
        _leave_at_once(code)
    return code


def _run(arguments: list[str]) -> int:
    settings = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
    try:
        return app(arguments, "kgfe", standalone_mode=False, **settings) or 0
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except typer.TyperException as error:
        complain(f"{error.format_message()} See --help.")
    except KgfeError as error:
        complain(str(error))
    except OSError as error:
        complain(": ".join(map(str, filter(None, [error.filename, error.strerror or error]))) + ".")
    except MemoryError:
        complain(OUT_OF_MEMORY)
    except Exception:
        traceback.print_exc()  # A fault of ours. Python's own code, 1, would mean "rejected".
    return FAILED


def _leave_at_once(code: int) -> None:
    """Exit without waiting for the threads of an interrupted search."""
    from kgfe.discriminator import reasoner

    reasoner.stop()
    if sum(not thread.daemon for thread in threading.enumerate()) > 1:
        sys.stdout.flush()
        os._exit(code)
