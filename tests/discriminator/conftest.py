from dataclasses import replace

import pytest

from kgfe.knowledge.columns import Family, GroundedColumn, Grounding, Place
from kgfe.knowledge.graph import load_graph

PREFIXES = """
@prefix : <urn:own:> . @prefix kgfe: <urn:kgfe:> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix swrl: <http://www.w3.org/2003/11/swrl#> .
"""

COLUMNS = {
    "kg": "measure kg",
    "kg2": "measure kg",
    "lb": "measure lb",
    "g": "measure g",
    "m": "measure m",
    "cm": "measure cm",
    "ft": "measure ft",
    "ft2": "measure ft",
    "ft3": "measure ft",
    "km": "measure km",
    "mile": "measure mile",
    "secs": "measure s",
    "mins": "measure min",
    "hours": "measure hour",
    "days": "measure day",
    "months": "measure month",
    "years": "measure year",
    "age": "measure year PersonAge",
    "bar": "measure bar",
    "atm": "measure atm",
    "newton": "measure N",
    "joule": "measure J",
    "torque": "measure N*m Torque",
    "kw": "measure kW",
    "kwh": "measure kWh",
    "degrees": "measure degree",
    "c": "measure degC",
    "c2": "measure degC",
    "c3": "measure degC",
    "f": "measure degF",
    "f2": "measure degF",
    "k": "measure K",
    "rise": "measure degF TemperatureDifference",
    "warmth": "measure ?degC Temperature",
    "db": "measure dB",
    "db2": "measure dB",
    "ph": "measure - Acidity",
    "usd": "money USD",
    "usd2": "money USD",
    "kusd": "money 1000*USD",
    "eur": "money EUR",
    "cash": "money money",
    "fx": "measure USD/EUR",
    "usd_month": "money USD/month",
    "usd_year": "money USD/year",
    "n": "count count",
    "n2": "count",
    "n_month": "measure 1/month",
    "pct": "ratio percent",
    "share": "ratio dimensionless",
    "rate": "ratio",
    "fico": "score - CreditScore",
    "fico2": "score - CreditScore",
    "stars": "score",
    "q1": "score",
    "q2": "score",
    "yes": "flag",
    "no": "flag",
    "region": "category",
    "zone": "category",
    "id": "identifier",
    "t": "time",
    "t2": "time",
    "yr": "calendar - CalendarYear",
    "yr2": "calendar - YearBuilt",
    "hr": "calendar - HourOfDay",
    "lat": "coordinate degree Latitude",
    "lon": "coordinate degree Longitude",
    "lat2": "coordinate degree Latitude",
    "lon2": "coordinate degree Longitude",
    "span": "measure ?m",
    "reach": "measure ?m",
    "w1": "measure ?kg",
    "w2": "measure ?kg",
    "w3": "measure ?kg",
    "x": "unknown",
    "y": "unknown",
}


@pytest.fixture(scope="session")
def grounded():
    """A grounding from 'role unit Concept' for each column. '?kg' is a mass of unknown scale."""

    def build(columns, graph=None, **others):
        graph, built = graph or load_graph(), {}
        for name, text in columns.items():
            role, spelling, concept = [*text.split(), "-", "-"][:3]
            unit = None if spelling == "-" else graph.unit(spelling.lstrip("?"))
            unit = unit.unscaled() if spelling.startswith("?") else unit
            concept = None if concept == "-" else graph.concept(concept)
            built[name] = GroundedColumn(name, role, unit, concept)
        return Grounding(graph, built, **others)

    return build


@pytest.fixture(scope="session")
def table(grounded):
    """A column of every kind."""
    families = Family("w", ("w1", "w2", "w3"), ordered=True), Family("q", ("q1", "q2"))
    places = Place("start", "lat", "lon"), Place("end", "lat2", "lon2")
    return replace(grounded(COLUMNS), families=families, places=places)


@pytest.fixture
def graph_with(tmp_path):
    def load(turtle):
        path = tmp_path / "own.ttl"
        path.write_text(PREFIXES + turtle)
        return load_graph([path])

    return load
