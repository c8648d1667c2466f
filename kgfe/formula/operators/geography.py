"""Row operators on latitudes and longitudes: distance, direction and map square."""

from typing import Any

import numpy as np
import pandas as pd

from kgfe.formula.arrays import Keys, Numbers, label
from kgfe.formula.operators.declaration import Number, Operator, Steps
from kgfe.formula.operators.row import cross

EARTH_RADIUS_KM = 6371.0088
RADIANS = np.pi / 180
PLACE = (Number("latitude"), Number("longitude"))
TRIP = (*PLACE, Number("to_latitude"), Number("to_longitude"))

BEARING = (
    f"SIN(({{3}} - {{1}}) * {RADIANS}) * COS({{2}} * {RADIANS})",
    f"COS({{0}} * {RADIANS}) * SIN({{2}} * {RADIANS}) - SIN({{0}} * {RADIANS})"
    f" * COS({{2}} * {RADIANS}) * COS(({{3}} - {{1}}) * {RADIANS})",
    f"ATAN2({{4}}, {{5}}) * {1 / RADIANS}",
    "CASE WHEN {6} < 0 THEN {6} + 360 ELSE {6} END",
)
GRID = " || ' & ' || ".join(
    f"CAST(CAST(FLOOR({angle} / NULLIF({{2}}, 0)) AS BIGINT) AS TEXT)" for angle in ("{0}", "{1}")
)


def haversine(lat1: Numbers, lon1: Numbers, lat2: Any, lon2: Any) -> Numbers:
    north, east = (lat2 - lat1) * (RADIANS / 2), (lon2 - lon1) * (RADIANS / 2)
    narrowing = np.cos(lat1 * RADIANS) * np.cos(lat2 * RADIANS)
    chord = np.sin(north) ** 2 + narrowing * np.sin(east) ** 2
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.clip(chord, 0, 1)))


def haversine_sql(lat: str, lon: str, chord: str) -> Steps:
    """From the first two operands to `lat` and `lon`. `chord` is the number of the first step."""
    return (
        f"POWER(SIN(({lat} - {{0}}) * {RADIANS} / 2), 2) + COS({{0}} * {RADIANS})"
        f" * COS({lat} * {RADIANS}) * POWER(SIN(({lon} - {{1}}) * {RADIANS} / 2), 2)",
        f"{2 * EARTH_RADIUS_KM!r} * ASIN(SQRT("
        f"CASE WHEN {chord} > 1 THEN 1 WHEN {chord} < 0 THEN 0 ELSE {chord} END))",
    )


def bearing(lat1: Numbers, lon1: Numbers, lat2: Numbers, lon2: Numbers) -> Numbers:
    start, end, east = np.radians(lat1), np.radians(lat2), np.radians(lon2 - lon1)
    northward = np.cos(start) * np.sin(end) - np.sin(start) * np.cos(end) * np.cos(east)
    return np.degrees(np.arctan2(np.sin(east) * np.cos(end), northward)) % 360


def grid(lat: Numbers, lon: Numbers, degrees: Numbers) -> Keys:
    def cells(angle: Numbers) -> Keys:
        codes, distinct = pd.factorize(np.floor(angle / degrees))
        return Keys(codes, [label(cell + 0.0) for cell in distinct.tolist()])

    return cross(cells(lat), cells(lon))


# fmt: off
DECLARED = [
    Operator("haversine", TRIP, haversine, "distance", "the distance from ({0}, {1}) to ({2}, {3})",
             haversine_sql("{2}", "{3}", "{4}"), "haversine({all})", helpers=(haversine,)),
    Operator("bearing", TRIP, bearing, "bearing",
             "the compass direction from ({0}, {1}) to ({2}, {3})",
             BEARING, "bearing({all})", helpers=(bearing,), obscurity=1),
    Operator("grid", (*PLACE, Number("degrees")), grid, "cell",
             "the map square of {2} degrees around ({0}, {1})",
             GRID, "cross(labels(np.floor({0} / {2})), labels(np.floor({1} / {2})))",
             gives_keys=True, obscurity=1),
]
# fmt: on
