"""Read a data dictionary from a YAML, JSON or CSV file."""

import csv
import io
import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from kgfe.errors import InputError


def read_dictionary(path: str | PathLike) -> Any:
    text = Path(path).read_text(encoding="utf-8-sig")
    import yaml

    return yaml.safe_load(text)
