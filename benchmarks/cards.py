"""A public table: a folder with a data.csv, and a dataset.json card that describes it.

It needs pandas alone, since the peers' environment imports it too.
"""

import json
from pathlib import Path
from typing import Any

import pandas as pd

Card = dict[str, Any]


def read_table(folder: Path) -> tuple[Card, pd.DataFrame]:
    card = json.loads((folder / "dataset.json").read_text(encoding="utf-8"))
    return card, pd.read_csv(next(folder.glob("data.csv*")))


def read_task(folder: Path) -> tuple[Card, pd.DataFrame, pd.Series]:
    """The inputs and the target, in the rows that have one."""
    card, frame = read_table(folder)
    X = frame.drop(columns=card["drop"]).dropna(subset=card["target"]).reset_index(drop=True)
    y = X.pop(card["target"])
    return card, X.astype(dict.fromkeys(card["categorical"], "category")), y
