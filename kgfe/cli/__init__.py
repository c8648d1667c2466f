"""The `kgfe` command. Each command imports what it needs when it runs, so `--help` is quick."""

from kgfe.cli.entry import main

__all__ = ["main"]
