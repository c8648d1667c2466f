"""Where the bundled text files and the cache are."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def bundled(folder: str) -> Path:
    """`ontologies`, `reasoner`, `agents` or `prompts`: in a wheel, or beside a checkout."""
    installed = PACKAGE / "bundled"
    return (installed if installed.is_dir() else PACKAGE.parent) / folder


def cache() -> Path:
    from platformdirs import user_cache_dir

    return Path(os.environ.get("KGFE_CACHE_DIR") or user_cache_dir("kgfe"))
