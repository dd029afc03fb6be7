import io
import json
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

from PIL import Image
from server.stationery import UBL, invoice_pdf

from billsift.reading.render import render_page


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def test_extract_returns_what_the_command_does_and_stores_nothing(served, tmp_path):
    content = zipped(
        {"a.pdf": invoice_pdf("Stateless Ltd", 100), "b.pdf": b"%PDF-", "c.pdf": invoice_pdf("Stateless Ltd", 100)}
    )
    (tmp_path / "in.zip").write_bytes(content)
    command = [sys.executable, "-m", "billsift", "extract", "in.zip", "--format", "json"]
    printed = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).stdout)
    before = served.get("documents")
    assert served.http.post("/extract", files={"file": ("in.zip", content)}).json() == printed
    assert [record["status"] == "error" for record in printed] == [False, True, False]
    assert served.get("documents") == before


def test_extract_takes_a_password(served):
    files = {"file": ("a.pdf", invoice_pdf("Locked Ltd", 101, password="sesame"))}
    assert "password" in served.http.post("/extract", files=files).json()[0]["error"]
    assert served.http.post("/extract", files=files, data={"password": "sesame"}).json()[0]["error"] is None


def test_an_upload_keeps_its_original_and_shows_its_page(served):
    content = invoice_pdf("Paper Ltd", 102)
    (record,) = served.read(content, "../../Rechnung März.pdf")
    assert record["invoice"]["file"] == "Rechnung März.pdf"
    original = served.http.get(f"/api/files/{record['file']}")
    assert original.content == content
    assert original.headers["content-disposition"].startswith("attachment")
    image = served.http.get(f"/api/files/{record['file']}/pages/1", params={"size": 500})
    assert max(Image.open(io.BytesIO(image.content)).size) == 500
    assert served.http.get(f"/api/files/{record['file']}/pages/2").status_code == 422
    (page,) = served.get(f"invoices/{record['id']}/words")
    assert page["turn"] == 0
    assert "INV-102" in [word["text"] for word in page["words"]]


def test_a_sideways_scan_is_read_and_shown_upright(served):
    stream = io.BytesIO()
    top = render_page(invoice_pdf("Sideways Ltd", 105), 1, long_side=1200).crop((0, 0, 848, 420))
    top.rotate(90, expand=True).save(stream, "PNG")
    (record,) = served.read(stream.getvalue(), "scan.png")
    (page,) = served.get(f"invoices/{record['id']}/words")
    assert page["turn"] == 90
    assert "INV-105" in [word["text"] for word in page["words"]]


def test_an_e_invoice_has_no_pages_and_can_be_corrected_and_approved(served):
    (record,) = served.read(UBL, "invoice.xml")
    assert (record["invoice"]["fields"]["invoice_number"]["value"], record["invoice"]["pages"]) == ("X-106", [])
    approved = served.approve(served.change(record, "corrections", field="po_number", text="7"))
    assert (approved["state"], approved["taught"]) == ("approved", False)


def test_the_same_bytes_again_add_nothing(served):
    first, second = (served.upload(invoice_pdf("Twice Ltd", 103)).json() for _ in range(2))
    assert (first["known"], second["known"], first["id"]) == (False, True, second["id"])


def test_each_member_of_an_archive_gets_its_own_result(served):
    good, bad = served.read(zipped({"in/a.pdf": invoice_pdf("Packed Ltd", 104), "b.pdf": b"%PDF-1.4 cut"}), "post.zip")
    assert (good["invoice"]["file"], good["invoice"]["member"], good["invoice"]["error"]) == (
        "post.zip",
        "in/a.pdf",
        None,
    )
    assert served.http.get(f"/api/files/{good['file']}/pages/1").is_success
    assert bad["invoice"]["status"] == "error"


def test_what_cannot_be_read_names_its_cause_and_can_be_tried_again(served):
    for content, cause in ((b"", "empty"), (b"PK\3\4 cut", "zip")):
        (record,) = served.read(content)
        assert cause in record["invoice"]["error"]
        assert served.http.post(f"/api/invoices/{record['id']}/retry").status_code == 202
        (again,) = served.invoices_of(record["document"])
        assert (again["id"], [event["kind"] for event in again["history"]]) == (record["id"], ["read", "read"])


def test_twenty_uploads_at_once_lose_nothing(served):
    files = [invoice_pdf("Crowd Ltd", 200 + serial) for serial in range(20)]
    with ThreadPoolExecutor(20) as threads:
        answers = list(threads.map(served.upload, files))
    assert [answer.status_code for answer in answers] == [202] * 20
    for content, answer in zip(files, answers, strict=True):
        (record,) = served.invoices_of(answer.json()["id"])
        assert record["invoice"]["error"] is None
        assert served.http.get(f"/api/files/{record['file']}").content == content


def test_bad_requests_get_a_message(served):
    answers = [
        (served.http.post("/api/documents", data={"file": "text"}), 422),
        (served.http.post("/extract", content=b"raw"), 422),
        (
            served.http.post("/extract", content=b"raw", headers={"content-type": "multipart/form-data; boundary=x"}),
            400,
        ),
        (served.http.get("/api/invoices/999999"), 404),
        (served.http.get(f"/api/invoices/{10**30}"), 422),
        (served.http.get("/api/invoices?sort=sideways"), 422),
        (served.http.get(f"/api/files/{'0' * 64}/pages/1"), 404),
        (served.http.get("/api/exports/999999"), 404),
    ]
    for answer, status in answers:
        assert (answer.status_code, type(answer.json()["detail"])) == (status, str), answer.url
