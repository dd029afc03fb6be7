import io
import os
from pathlib import Path

import pytest

from billsift.batch.sources import check_exists, find_sources
from billsift.errors import UnreadableError, UsageError
from billsift.reading import limits

PDF = b"%PDF-1.4 and so on"


def names(*inputs):
    return [source.name for source in find_sources(inputs)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in/b").mkdir(parents=True)
    files = {"c.pdf": PDF, "a": PDF, "b/empty.pdf": b"", "labels.jsonl": b"{}", ".DS_Store": b"\0\0"}
    for name, content in files.items():
        (tmp_path / "in" / name).write_bytes(content)
    return tmp_path / "in"


def test_a_folder_gives_its_documents_in_name_order():
    assert names("in") == ["in/a", "in/b/empty.pdf", "in/c.pdf"]


def test_a_file_named_by_the_user_is_never_passed_over():
    assert names("in/labels.jsonl", "in/a") == ["in/labels.jsonl", "in/a"]


def test_links_are_followed_but_not_in_circles_and_pipes_are_left_alone(folder):
    (folder / "b/up").symlink_to(folder)
    (folder / "d.pdf").symlink_to("nowhere")
    (folder / "e").symlink_to("b")
    os.mkfifo(folder / "pipe.pdf")
    sources = list(find_sources(["in"]))
    assert [s.name for s in sources] == ["in/a", "in/b/empty.pdf", "in/c.pdf", "in/d.pdf", "in/e/empty.pdf"]
    with pytest.raises(UnreadableError, match="No such file"):
        sources[3].read()


def test_what_is_skipped_is_named_unless_it_is_clutter():
    skipped = []
    list(find_sources(["in"], lambda file, member, cause: skipped.append(file)))
    assert skipped == ["in/labels.jsonl"]


def test_a_drive_that_numbers_no_folder_is_searched_whole_and_not_in_circles(folder, monkeypatch):
    (folder / "b/up").symlink_to(folder)
    real = Path.stat
    monkeypatch.setattr(Path, "stat", lambda path, **_: os.stat_result((real(path)[0], 0, *real(path)[2:])))
    assert names("in") == ["in/a", "in/b/empty.pdf", "in/c.pdf"]


def test_a_name_that_is_not_unicode_can_be_read_and_written(folder):
    (folder / os.fsdecode(b"z\xe4.pdf")).write_bytes(PDF)
    *_, source = find_sources(["in"])
    assert (source.name, source.read()) == (r"in/z\xe4.pdf", PDF)


def test_bytes_and_binary_files(folder):
    with (folder / "a").open("rb") as file:
        assert [source.read() for source in find_sources([PDF, io.BytesIO(PDF), file])] == [PDF] * 3
    with pytest.raises(TypeError, match="'rb'"):
        names(io.StringIO("text"))


def test_oversized_input_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 5)
    for source in find_sources(["in/a", io.BytesIO(PDF)]):
        with pytest.raises(UnreadableError, match="too large"):
            source.packed().read()


@pytest.mark.parametrize("name", ["typo", "", "memory://typo", "nosuchscheme://bucket"])
def test_a_mistyped_input_is_a_wrong_call(name):
    with pytest.raises(UsageError):
        check_exists(name)
