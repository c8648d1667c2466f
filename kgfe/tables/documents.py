"""Read JSON and YAML files that people write, and refuse repeated keys."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from kgfe.errors import InputError

DOCUMENTS = (".yaml", ".yml", ".json")


def read_document(path: Path, interpret: Callable[[Any], Any] = lambda data: data) -> Any:
    """A JSON or YAML file, by its ending. Every error names the file."""
    try:
        content = path.read_bytes()
        return interpret(_json(content) if path.suffix.lower() == ".json" else _yaml(content))
    except OSError as error:
        raise InputError(f"{path}: Cannot read the file: {error.strerror}.") from error
    except RecursionError:
        raise InputError(f"{path}: The file is nested too deeply.") from None
    except InputError as error:
        raise error.in_file(path) from None


def once(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if str(key) in found:
            raise InputError(f"{key!r} stands twice.")
        found[str(key)] = value
    return found


def _json(content: bytes) -> Any:
    try:
        return json.loads(content, object_pairs_hook=once)
    except json.JSONDecodeError as error:
        raise InputError(f"Line {error.lineno} is not valid JSON: {error.msg}.") from error
    except UnicodeDecodeError as error:
        raise InputError("The text is not UTF-8. Save it as UTF-8.") from error


def _yaml(content: bytes) -> Any:
    import yaml

    class Loader(yaml.SafeLoader):
        def compose_mapping_node(self, anchor: Any) -> Any:
            """Keys stay as written: a column may be called no, on, 007 or 2024-01-31."""
            node = super().compose_mapping_node(anchor)
            keys = [key for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
            once((key.value, None) for key in keys)
            for key in keys:
                key.tag = key.tag if key.tag.endswith(":merge") else "tag:yaml.org,2002:str"
            return node

    try:
        return yaml.load(content, Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        raise InputError(
            f"Line {mark.line + 1 if mark else 1} is not valid YAML: {error.problem}. "
            "Put text that holds a colon or starts with a sign in quotes."
        ) from error
    except yaml.YAMLError as error:
        raise InputError("The text is not UTF-8, or holds control characters.") from error
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"Cannot read a value: {error}. Put it in quotes.") from error
