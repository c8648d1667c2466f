import pytest

from kgfe.errors import InputError
from kgfe.knowledge.grounding import read_entries

NAMES = ["no", "007"]
EXPECTED = {"no": {"description": "Größe, in cm"}, "007": {"description": "Age"}}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.yaml", "no: Größe, in cm\n007:\n  description: Age\n"),
        ("c.yml", "\ufeffcolumns:\n- {name: 'no', description: 'Größe, in cm'}\n"
                  "- {name: '007', description: Age}"),
        ("c.json", '{"no": "Größe, in cm", "007": "Age"}'),
        ("c.json", '{"target": "y", "columns": {"no": "Größe, in cm", "007": "Age"}}'),
        ("c.csv", 'no,"Größe, in cm"\n007,Age\n'),
        ("c.csv", "\ufeffVariable;Description\r\nno;Größe, in cm\r\n\r\n007;Age\r\n"),
        ("c.csv", 'Our columns,\n\nname,description\nno,"Größe, in cm"\n007,Age\n'),
        ("c.csv", "Spalte;Bedeutung\nno;Größe, in cm\n007;Age\n"),
        ("c.tsv", "Type\tDescription\tColumn name\nx\tGröße, in cm\tno\ny\tAge\t007\n"),
    ],
)  # fmt: skip
def test_every_form_gives_the_same_entries(tmp_path, name, text):
    (path := tmp_path / name).write_bytes(text.encode())
    assert read_entries(path, NAMES) == EXPECTED


def test_a_table_may_give_units_too(tmp_path):
    (path := tmp_path / "c.csv").write_text("column,description,unit\nh,Height,cm\nq,Thing,\n")
    assert read_entries(path) == {
        "h": {"unit": "cm", "description": "Height"},
        "q": {"description": "Thing"},
    }


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("c.yaml", "a: x\nb: Purpose: car\n", "Line 2 .* quotes"),
        ("c.yaml", "a: x\na: y\n", "'a' stands twice"),
        ("c.yaml", "a: !!python/name:os.getcwd\n", "Line 1"),
        ("c.yaml", "", "Expected a column's name"),
        ("c.json", '{"a": "x",\n}', "Line [12] is not valid JSON"),
        ("c.csv", "a,x\nb,y\na,z\n", "'a' stands twice"),
        ("c.csv", "a\nb\n", "two columns"),
        ("absent.yaml", None, "Cannot read"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, name, text, message):
    if text is not None:
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_entries(tmp_path / name)
