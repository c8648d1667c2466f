"""The ways to get a fitted set's values, each as a function of the set and a frame."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from kgfe.features.applying import apply_file

POSTGRES_TYPES = {
    "double": "float8", "float": "float4", "int8": "int2", "int32": "int4", "int64": "int8",
    "bool": "bool", "string": "text", "large_string": "text", "duration": "interval",
    "timestamp": "timestamp", "date32": "date",
}  # fmt: skip


def in_frame(features, frame):
    return features.transform(frame)


def in_rows(features, frame):
    return pd.DataFrame(map(features.transform, frame.to_dict("records")))


def in_file(folder, features, frame, name="new.csv", **options):
    path = folder / name
    frame.to_csv(path, index=False, **options) if name.endswith("csv") else frame.to_parquet(path)
    apply_file(features, path, folder / "out.parquet", force=True)
    return pd.read_parquet(folder / "out.parquet")


def in_python(features, frame, related=None):
    namespace = {}
    exec(features.to_python(), namespace)
    return namespace["add_features"](frame, related)


def in_duckdb(features, frame, related=None):
    db = pytest.importorskip("duckdb").connect(config={"threads": 1})
    db.execute("SET TimeZone = 'Europe/Berlin'")
    for name, table in {"data": frame, **(related or {})}.items():
        db.register(name, pa.Table.from_pandas(table, preserve_index=False))
    return db.execute(features.to_sql()).df()


def in_postgres(db, features, frame, related=None):
    db.execute("SET TimeZone = 'Europe/Berlin'; SET jit = off")
    for name, table in {"data": frame, **(related or {})}.items():
        load_into_postgres(db, name, pa.Table.from_pandas(table, preserve_index=False))
    result = db.execute(features.to_sql("postgres"))
    return pd.DataFrame(result.fetchall(), columns=[each.name for each in result.description])


def load_into_postgres(db, name, table):
    from psycopg import sql

    name = sql.Identifier(name)
    columns = [
        sql.SQL("{} {}").format(sql.Identifier(field.name), sql.SQL(postgres_type(field.type)))
        for field in table.schema
    ]
    db.execute(sql.SQL("DROP TABLE IF EXISTS {}").format(name))
    db.execute(sql.SQL("CREATE TABLE {} ({})").format(name, sql.SQL(", ").join(columns)))
    with db.cursor().copy(sql.SQL("COPY {} FROM STDIN").format(name)) as copy:
        for row in table.to_pylist():
            copy.write_row(list(row.values()))


def in_spark(session, folder, features, frame, related=None):
    """Parquet keeps timestamps with and without a zone apart."""
    for name, table in {"data": frame, **(related or {})}.items():
        waits = [column for column, dtype in table.dtypes.items() if dtype.kind == "m"]
        seconds = {column: table[column].dt.total_seconds() for column in waits}
        table.assign(**seconds).to_parquet(folder / name, index=False)
        data = session.read.parquet(str(folder / name))
        for column in waits:
            data = data.withColumn(column, data[column].cast("long").cast("interval second"))
        data.createOrReplaceTempView(name)
    result = session.sql(features.to_sql("spark"))
    return pd.DataFrame(result.collect(), columns=result.columns)


def postgres_type(kind):
    return "timestamptz" if getattr(kind, "tz", None) else POSTGRES_TYPES[str(kind).split("[")[0]]


def same(got, expected):
    if isinstance(expected.dtype, pd.CategoricalDtype):
        return np.array_equal(*[x.to_numpy(object, na_value=None) for x in (got, expected)])
    return np.allclose(got.astype(float), expected, rtol=1e-11, atol=1e-9, equal_nan=True)
