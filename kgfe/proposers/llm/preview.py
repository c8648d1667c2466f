"""See what would be sent."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from kgfe.errors import InputError


class Previewed(Exception):
    """Ends a fit once every model's first prompt is written."""


def preview_prompts(
    engineer: Any, X: Any, y: Any, groups: Any = None, sample_weight: Any = None
) -> dict[str, str]:
    """By model, the first prompt that `engineer.fit` would send. Nothing is sent."""
    from sklearn.base import clone

    prompts: dict[str, str] = {}
    named = [engineer.llms] if isinstance(engineer.llms, str | Mapping) else engineer.llms or ()
    dry = clone(engineer).set_params(llms=[*named, {"preview": prompts, "log": None}])
    with suppress(Previewed):
        dry.fit(X, y, groups, sample_weight)
    if not prompts:
        raise InputError("Nothing would be sent: no model is named, or it has nothing to work on.")
    return prompts
