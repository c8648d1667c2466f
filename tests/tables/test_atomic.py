import errno
import os

import pytest

from kgfe.errors import KgfeError
from kgfe.tables.atomic import check_output, refuse_overwrite, replacing, write_text


def test_replaces_a_file_and_keeps_its_mode(tmp_path):
    path = tmp_path / "new" / "a.json"
    write_text(path, "old")
    path.chmod(0o600)
    write_text(path, "né\n")
    assert path.read_bytes() == "né\n".encode()
    assert path.stat().st_mode & 0o777 == 0o600
    assert os.listdir(path.parent) == ["a.json"]


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "full"), KgfeError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_old_file(tmp_path, fault, raised):
    path = tmp_path / "a.csv"
    path.write_text("old")
    with pytest.raises(raised), replacing(path) as temporary:
        temporary.write_text("half")
        raise fault
    assert path.read_text() == "old"
    assert os.listdir(tmp_path) == ["a.csv"]


def test_places_that_cannot_be_written(tmp_path):
    (tmp_path / "file").write_text("")
    for path in (tmp_path, tmp_path / "file" / "a.csv"):
        with pytest.raises(KgfeError, match="Cannot write"):
            write_text(path, "x")


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_safe_under_any_name(tmp_path, link):
    source, out = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("x")
    link(source, out)
    with pytest.raises(KgfeError, match="is the input"):
        refuse_overwrite(out, [source], force=True)


def test_an_earlier_output_needs_force(tmp_path):
    out = tmp_path / "out.csv"
    refuse_overwrite(out, [], force=False)
    out.write_text("x")
    refuse_overwrite(out, [], force=True)
    with pytest.raises(KgfeError, match="--force"):
        refuse_overwrite(out, [], force=False)


def test_an_input_is_known_under_another_name(tmp_path):
    (tmp_path / "data.csv").write_text("a\n1\n")
    (tmp_path / "link.csv").symlink_to(tmp_path / "data.csv")
    with pytest.raises(KgfeError, match="is the input"):
        check_output(tmp_path / "link.csv", [tmp_path / "data.csv"], force=True)
