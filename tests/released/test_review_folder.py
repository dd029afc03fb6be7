"""A review folder of release 0.1.0 opens whole, and work in it goes on."""

import csv
import hashlib
import io
import json
import shutil
import zipfile

import pytest
from released.recorded import INVOICES, RELEASE, assert_holds, read_json, read_lines, without
from server.served import Served, value

RECORDS = read_lines("review-invoices.jsonl")
ANSWERS = read_json("review-answers.json")
TAUGHT = "taught-vendor-next.pdf"
TAUGHT_VALUES = read_json("model-answers.json")["lessons.model"][TAUGHT]
OPEN_STATES = ("waiting", "held")
# A later release may word its messages otherwise, and run other checks.
FREE_TO_CHANGE = ("message", "checks")
# It may also extract an open invoice again with a newer model, which must find the same values.
FREE_WHILE_OPEN = ("status", "reasons", "confidence", "alternatives", "text", "page", "box", "source")


def serve_copy(folder):
    return Served(shutil.copytree(RELEASE / "review", folder / "review"))


@pytest.fixture(scope="module")
def untouched(tmp_path_factory):
    """For the tests that only read."""
    with serve_copy(tmp_path_factory.mktemp("untouched")) as served:
        yield served


@pytest.fixture(scope="module")
def in_use(tmp_path_factory):
    """For the tests that upload. They approve nothing, so only the old invoices teach and vouch for an IBAN."""
    with serve_copy(tmp_path_factory.mktemp("in-use")) as served:
        yield served


def recorded(file):
    return next(record for record in RECORDS if record["invoice"]["file"] == file)


def download(served, path):
    return served.http.get(f"/api/{path}").raise_for_status().content


def upload(served, name):
    (record,) = served.read((INVOICES / name).read_bytes(), name)
    return record


def flags(record):
    return {flag["code"]: flag["other"] for flag in record["flags"]}


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: f"{record['id']}-{record['state']}")
def test_invoice_is_as_recorded(untouched, record):
    today, expected = untouched.fresh(record), without(record, *FREE_TO_CHANGE)
    if record["state"] in OPEN_STATES:
        expected["invoice"] = without(expected["invoice"], *FREE_WHILE_OPEN)
        later = today["history"][len(record["history"]) :]
        assert all(event["kind"] == "reread" for event in later)
        today["history"] = today["history"][: len(record["history"])]
        assert today["version"] >= expected.pop("version")
    assert_holds(today, expected)


def test_queues_and_uploads_are_as_recorded(untouched):
    assert_holds(untouched.get("status")["counts"], without(ANSWERS["counts"], "ok"))
    assert_holds(untouched.get("documents"), without(ANSWERS["documents"], "status"))
    for state, items in ANSWERS["queues"].items():
        today = {item["id"]: item for item in untouched.get("invoices", state=state)["items"]}
        assert len(today) == len(items)
        assert_holds(today, {item["id"]: without(item, "status", "doubts") for item in items})


@pytest.mark.parametrize(("words", "file"), [("möwenbrück", "möwenbrück-041.pdf"), ("façade", "edited-rows.pdf")])
def test_search_finds_old_invoices(untouched, words, file):
    found = untouched.get("invoices", state="approved", q=words)["items"]
    assert [item["id"] for item in found] == [recorded(file)["id"]]


def test_originals_and_their_words_are_kept(untouched):
    for record in RECORDS:
        assert hashlib.sha256(download(untouched, f"files/{record['file']}")).hexdigest() == record["file"]
        pages = untouched.get(f"invoices/{record['id']}/words")
        assert " ".join(word["text"] for page in pages for word in page["words"]) == ANSWERS["words"][str(record["id"])]


def test_old_exports_download_unchanged(untouched):
    assert_holds(untouched.get("exports"), ANSWERS["exports"])
    for export in ANSWERS["exports"]:
        original = RELEASE / "review" / "exports" / export["name"]
        assert download(untouched, f"exports/{export['id']}") == original.read_bytes()


def test_approved_invoices_give_the_recorded_labels(untouched):
    lines = zipfile.ZipFile(io.BytesIO(download(untouched, "labels"))).read("labels.jsonl").splitlines()
    assert_holds([json.loads(line) for line in lines], without(ANSWERS["labels"], "layout"))


def test_the_next_export_holds_just_what_was_not_exported(in_use):
    export = in_use.http.post("/api/exports", json={"format": "csv"}).raise_for_status().json()
    expected = csv_rows((RELEASE / "review-next-export.csv").read_bytes())
    assert_holds(csv_rows(download(in_use, f"exports/{export['id']}")), expected)


def test_old_lessons_apply_to_the_vendors_next_invoice(in_use):
    record = upload(in_use, TAUGHT)
    assert {field: value(record, field) for field in TAUGHT_VALUES} == TAUGHT_VALUES


@pytest.mark.parametrize(
    ("name", "flag"),
    [
        ("copy.pdf", "duplicate"),
        ("copy-by-name.pdf", "duplicate"),
        ("copy-by-tax-id.pdf", "duplicate"),
        ("new-iban-by-name.pdf", "iban_changed"),
        ("new-iban-by-tax-id.pdf", "iban_changed"),
        ("same-iban.pdf", None),
    ],
)
def test_new_uploads_are_compared_with_old_invoices(in_use, name, flag):
    """A file named `by-name` or `by-tax-id` shares no other sign of the vendor with the old invoice."""
    assert flags(upload(in_use, name)) == ({flag: recorded("möwenbrück-041.pdf")["id"]} if flag else {})


def test_old_corrections_and_approvals_can_be_undone(tmp_path):
    def undo_last(record, kind):
        event = [event for event in record["history"] if event["kind"] == kind and event["undoable"]][-1]
        return served.change(record, "undo", event=event["id"]), event["detail"]

    with serve_copy(tmp_path) as served:
        record, correction = undo_last(served.fresh(recorded("fax.tif")), "correction")
        assert record["state"] == "waiting"
        assert value(record, "due_date") == correction["before"] != correction["value"]
        assert served.approve(served.fresh(record))["taught"]

        record, _ = undo_last(served.fresh(recorded("quay-1.pdf")), "decision")
        assert (record["state"], record["taught"], flags(record)) == ("waiting", False, {"exported": None})
        assert value(upload(served, TAUGHT), "vendor_name") != TAUGHT_VALUES["vendor_name"]
