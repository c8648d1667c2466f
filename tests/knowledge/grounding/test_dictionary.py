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
        ("c.csv", 'Column name,What it means\nNO,"Größe, in cm"\nspare,A thing\n007,Age\n'),
        ("c.csv", "Pos;Item;Typ;Was drinsteht\n1;no;N;Größe, in cm\n2;007;N;Age\n3;x;N;Rest\n"),
        ("c.csv", 'Field,Definition\nBody,\nno,"Größe, in cm"\nField,Definition\n007,Age\n'),
        ("c.csv", "Table;Nom du champ;Libellé\nt;no;Größe, in cm\nt;007;Age\nu;007;Age\n"),
        ("c.yaml", "No: Größe, in cm\n007: Age\nspare: A thing\n"),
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


@pytest.mark.parametrize(
    "text", ["age: Age\nincom: Pay", "age: Age\ninc: {protected: true}", "other: A thing"]
)
def test_a_misspelt_row_is_not_taken_for_a_spare_one(tmp_path, text):
    (path := tmp_path / "c.yaml").write_text(text)
    with pytest.raises(InputError, match="described but not in the table"):
        read_entries(path, ["age", "income"])


SCHEMA = """
version: 2
sources:
- name: bank
  tables:
  - name: raw_loans
    columns: [{name: amount, description: "Amount, in cents"}, {name: branch, description: Office}]
models:
- name: loans
  columns:
  - {name: amount, description: '{{ doc("amount") }}', data_tests: [not_null]}
  - {name: g, config: {meta: {protected: sex, role: owner, kgfe: {exclude: true}}}}
  - {name: term, meta: {unit: month}}
"""


def test_dbts_schema_gives_the_model_that_fits_the_table(tmp_path):
    (tmp_path / "dbt_project.yml").touch()
    (tmp_path / "docs.md").write_text("{% docs amount %}\nAmount lent,\nin EUR\n{% enddocs %}")
    (tmp_path / "models").mkdir()
    (path := tmp_path / "models" / "schema.yml").write_text(SCHEMA)
    assert read_entries(path, ["AMOUNT", "G", "TERM", "BRANCH"]) == {
        "AMOUNT": {"description": "Amount lent, in EUR"},
        "G": {"protected": "sex", "exclude": True},
        "TERM": {"unit": "month"},
        "BRANCH": {"description": "Office"},
    }
    with pytest.raises(InputError, match=r"differently.*schema.yml#"):
        read_entries(path, ["amount"])
    assert read_entries(f"{path}#raw_loans", ["amount"]) == {
        "amount": {"description": "Amount, in cents"}
    }
    with pytest.raises(InputError, match="No model has"):
        read_entries(path, ["other"])


@pytest.mark.parametrize(
    ("cell", "codes"), [("98,99", [98, 99]), ("−999", [-999]), ("99,5", None), ("(999)", None)]
)
def test_a_code_that_can_be_read_in_two_ways_is_refused(cell, codes):
    entries = {"rate": {"missing_values": cell}}
    if codes:
        assert read_entries(entries)["rate"]["missing_values"] == codes
    else:
        with pytest.raises(InputError, match="may be"):
            read_entries(entries)
