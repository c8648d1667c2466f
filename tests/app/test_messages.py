import pickle

import pytest

from kgfe.app.messages import in_words
from kgfe.errors import InputError
from kgfe.tables.files import read_table
from kgfe.tables.reading import Reading


def error_of(tmp_path, text, **options):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError) as caught:
        read_table(tmp_path / "t.csv", Reading(**options))
    return caught.value


@pytest.mark.parametrize(
    ("text", "options", "ending"),
    [
        ("a;b\n1.234;2\n", {}, "thousands mark. Use “Decimal mark”."),
        ("a,a\n1,2\n", {}, "named 'a'. Correct the file, or use “Column names”."),
        ("1,2\n3,4\n", {"names": ["a"]}, "but “Column names” gives 1. Use “Column names”."),
        ("a,b\n1,2\n", {"separator": "ab"}, "“Separator” takes one character, not 'ab'."),
        ("a,b\n1%,1\n2%,1\n3%,1\n0.04,1\n", {}, "so write the % sign."),
    ],
)
def test_an_error_names_the_controls_that_mend_it(tmp_path, text, options, ending):
    assert in_words(error_of(tmp_path, text, **options)).endswith(ending)


def test_a_cell_that_looks_like_an_option_is_not_taken_for_one(tmp_path):
    error = error_of(tmp_path, "a,b\n1,1\n2,1\n3,1\n--sheet,1\n")
    assert error.options == ("missing", "text")
    assert "has '--sheet'" in in_words(error)


def test_an_error_from_another_process_keeps_its_options(tmp_path):
    error = error_of(tmp_path, "a;b\n1.234;2\n")
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), vars(copy)) == (str(error), vars(error))


def test_a_faulty_dictionary_names_no_control_that_its_form_lacks(lender):
    problem = lender.problem(lender.upload("/columns/dictionary", "a;b,c\n1;2,3\nx", "d.csv"))
    assert problem.startswith("d.csv: Line 3") and problem.endswith("upload it again.")
