import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count

import httpx
from server.served import Served, eventually, value
from server.stationery import invoice_pdf, overlooked, references


def test_kill_9_loses_nothing_that_was_acknowledged_and_work_resumes(tmp_path):
    uploads, corrections = {}, []
    with Served(tmp_path / "data") as served, ThreadPoolExecutor(3) as threads:
        teacher, pupil, edited = (served.read(invoice_pdf("Phoenix Ltd", serial))[0] for serial in (1, 2, 3))
        caption = overlooked(teacher, pupil)
        teacher = served.change(teacher, "corrections", field="po_number", text=references(1)[caption])

        def keep_uploading(first):
            with suppress(httpx.TransportError):
                for serial in count(first, 2):
                    content = invoice_pdf("Ashes Ltd", serial)
                    if (answer := served.upload(content)).is_success:
                        uploads[answer.json()["id"]] = content

        def keep_correcting(record):
            with suppress(httpx.TransportError):
                for serial in count():
                    record = served.change(record, "corrections", field="customer_name", text=f"Buyer {serial}")
                    corrections.append(f"Buyer {serial}")

        busy = [
            threads.submit(keep_uploading, 10),
            threads.submit(keep_uploading, 11),
            threads.submit(keep_correcting, edited),
        ]
        try:
            eventually(lambda: len(uploads) >= 10 and len(corrections) >= 3 and served.get("status")["unread"] >= 5)
            served.approve(teacher)
        finally:
            served.process.kill()
        for work in busy:
            work.result()

    with closing(sqlite3.connect(tmp_path / "data" / "billsift.sqlite")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("SELECT count(*) FROM members WHERE unread").fetchone()[0] > 0

    with Served(tmp_path / "data") as served:
        for document, content in uploads.items():
            (record,) = served.invoices_of(document)
            assert record["invoice"]["error"] is None
            assert served.http.get(f"/api/files/{record['file']}").content == content
        kept = [event["detail"]["value"] for event in served.fresh(edited)["history"] if event["kind"] == "correction"]
        assert kept[: len(corrections)] == corrections
        assert served.fresh(teacher)["state"] == "approved"
        eventually(lambda: served.get("status")["learning"] == 0)
        assert value(served.fresh(pupil), "po_number") == references(2)[caption]
