from itertools import islice

import pytest
from batch.faults import read_orders, record_nothing

from billsift.batch.job import encode
from billsift.batch.journal import Journal
from billsift.batch.pool import Pool
from billsift.batch.run import run_batch
from billsift.batch.sources import find_sources
from billsift.batch.whole_run import resumed
from billsift.errors import UsageError
from billsift.export.finished import read_finished

RECIPE = {"--model": "shipped"}


@pytest.fixture(scope="module")
def pool():
    with Pool(2) as pool:
        yield pool


@pytest.fixture
def files(tmp_path):
    contents = {"a": "a1", "b": "b1 b2 b3", "c": "c1", "d": "d1 d2"}
    for name, text in contents.items():
        (tmp_path / name).write_text(text)
    return [tmp_path / name for name in contents]


def said(results):
    return " ".join("error" if each.error else each.document_type for invoices in results for each in invoices)


def interrupt(pool, files, after):
    with pytest.raises(KeyboardInterrupt), Journal(files[0].with_name("out"), RECIPE, resume=False) as journal:
        journal.start("jsonl")
        list(islice(run_batch(pool, read_orders, find_sources(files), journal), after))
        raise KeyboardInterrupt


def resume(pool, files, work=read_orders, finished=None):
    with Journal(files[0].with_name("out"), RECIPE, resume=True) as journal:
        journal.start("jsonl", finished)
        return said([resumed(run_batch(pool, work, find_sources(files), journal), journal, None)])


@pytest.mark.parametrize("fault", ["crash", "hang"])
def test_a_file_that_stops_its_worker_is_one_error(files, fault):
    files[1].write_text(f"b1 {fault}")
    with Pool(1, timeout=2) as pool:
        results = list(run_batch(pool, read_orders, find_sources(files)))
    assert said(results) == "a1 error c1 d1 d2"
    assert results[1][0].file == str(files[1])


@pytest.mark.parametrize("after", range(5))
def test_resuming_loses_and_doubles_nothing(pool, files, tmp_path, after):
    interrupt(pool, files, after)
    assert resume(pool, files) == "a1 b1 b2 b3 c1 d1 d2"
    assert sorted(tmp_path.iterdir()) == files


def test_finished_files_are_not_read_again(pool, files):
    interrupt(pool, files, 4)
    assert resume(pool, files, record_nothing) == "a1 b1 b2 b3 c1 d1 d2"


def test_files_that_changed_moved_or_went_between_the_runs(pool, files, tmp_path):
    interrupt(pool, files, 3)
    files[0].unlink()
    files[1].write_text("new")
    renamed = files[2].rename(tmp_path / "renamed")
    assert resume(pool, [files[1], renamed, files[3]]) == "new c1 d1 d2 a1 b1 b2 b3"


def test_json_lines_cut_anywhere_stand_in_for_the_journal(pool, files, tmp_path):
    results = run_batch(pool, read_orders, find_sources(files))
    whole = "".join(encode([each])[1:-1] + "\n" for invoices in results for each in invoices).encode()
    line_ends = [index + 1 for index, byte in enumerate(whole) if byte == 10]
    for cut in [0, *line_ends, *(end - 1 for end in line_ends), *(end - 200 for end in line_ends)]:
        (output := tmp_path / "out").write_bytes(whole[:cut])
        assert resume(pool, files, finished=read_finished(output, "jsonl", RECIPE)) == "a1 b1 b2 b3 c1 d1 d2"


def test_other_settings_are_refused_and_the_journal_is_kept(pool, files, tmp_path):
    interrupt(pool, files, 4)
    with pytest.raises(UsageError, match="another --model"):
        Journal(tmp_path / "out", {"--model": "other"}, resume=True)
    assert resume(pool, files, record_nothing).startswith("a1")


def test_two_runs_cannot_share_an_output(tmp_path):
    with Journal(tmp_path / "out", RECIPE, resume=False), pytest.raises(UsageError, match="another run"):
        Journal(tmp_path / "out", RECIPE, resume=False)
