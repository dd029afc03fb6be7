import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import boto3
import fsspec
import pytest
import s3fs
from batch.papers import extract, fill, invoice_pdf, records
from moto.server import ThreadedMotoServer

from billsift.batch.remote import fetch, list_files, without_secrets


@pytest.fixture
def s3(monkeypatch):
    """Keys and endpoint are explicit, so that no library looks for them anywhere else."""
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    for name in [name for name in os.environ if name.startswith("AWS_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    settings = {
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_ENDPOINT_URL": endpoint,
        "FSSPEC_S3_ENDPOINT_URL": endpoint,
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    s3fs.S3FileSystem.clear_instance_cache()
    configured = {"endpoint_url": endpoint}  # fsspec read its variables when it was imported
    monkeypatch.setitem(fsspec.config.conf, "s3", configured)
    yield boto3.client("s3", endpoint_url=endpoint)
    server.stop()


def test_a_bucket_gives_the_same_results_as_a_folder(s3, tmp_path):
    folder = fill(tmp_path / "in", 2)
    fill(folder / "März 2025", 1).joinpath("001.pdf").write_bytes(b"%PDF-cut short")
    (folder / "notes.txt").write_text("not an invoice")
    s3.create_bucket(Bucket="bills")
    s3.put_object(Bucket="bills", Key="in/", Body=b"")
    for file in filter(lambda path: path.is_file(), folder.rglob("*")):
        s3.put_object(Bucket="bills", Key=str(file.relative_to(tmp_path)), Body=file.read_bytes())

    local = records(extract("in", "in/notes.txt", cwd=tmp_path).stdout)
    run = extract("s3://bills/in/", "s3://bills/in/notes.txt", "--workers", 1)
    assert len(local) == 4
    assert records(run.stdout) == [record | {"file": f"s3://bills/{record['file']}"} for record in local]
    assert run.returncode == 1

    missing = extract("s3://bills/typo")
    assert (missing.returncode, missing.stdout) == (2, b"")


def test_every_key_under_a_prefix_is_found_and_fetched(s3):
    keys = ["in//a.pdf", "in/b::c.pdf", "in/d", "in/d/e.pdf", "in/f///g/h.pdf", "in/i::s3://j.pdf", "in/k/l #?%20+.pdf"]
    s3.create_bucket(Bucket="odd")
    for key in [*keys, "/top.pdf", "inner.pdf"]:
        s3.put_object(Bucket="odd", Key=key, Body=b"%PDF-" + key.encode())
    for marker in ("in", "in/f", "in/f/", "in/k", "in//", "void/", "nothing.pdf"):
        s3.put_object(Bucket="odd", Key=marker, Body=b"")

    def found(path):
        return [url.removeprefix("s3://odd/") for url, _ in list_files(f"s3://odd/{path}")]

    assert found("in") == found("in/") == keys
    assert found("") == ["/top.pdf", *keys, "inner.pdf", "nothing.pdf"]
    assert found("in//") == ["in//a.pdf"]
    assert found("in/d/") == ["in/d/e.pdf"]
    assert found("nothing.pdf") == ["nothing.pdf"]
    assert found("void") == []
    for key in [*keys, "/top.pdf"]:
        assert found(key)[0] == key
        assert fetch(f"s3://odd/{key}", only_documents=True) == b"%PDF-" + key.encode()


def test_an_object_does_not_hide_the_folder_of_its_name(s3):
    s3.create_bucket(Bucket="both")
    for key in ("2025", "2025/a.pdf"):
        s3.put_object(Bucket="both", Key=key, Body=b"%PDF-")
    assert [url for url, _ in list_files("s3://both/2025")] == ["s3://both/2025", "s3://both/2025/a.pdf"]


class NoRanges(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Bare(NoRanges):
    """Knows no HEAD, and tells neither size nor date."""

    def do_HEAD(self):
        self.send_error(405)

    def send_header(self, name, value):
        if name not in ("Content-Length", "Last-Modified"):
            super().send_header(name, value)


@pytest.mark.parametrize("handler", [NoRanges, Bare])
def test_http_servers_without_ranges(tmp_path, handler):
    (tmp_path / "a::b.pdf").write_bytes(data := invoice_pdf(1) + bytes(100_000))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a::b.pdf"
        try:
            assert fetch(url, only_documents=False) == data
            [(_, first)], [(_, second)] = list_files(f"{url}?id=1"), list_files(f"{url}?id=2")
        finally:
            server.shutdown()
    assert first is None or first != second  # or a resumed run would take one file for the other


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("sftp://ann:se@cret@files.example/a.pdf", "sftp://ann@files.example/a.pdf"),
        ("https://files.example/a.pdf?signature=1", "https://files.example/a.pdf"),
        ("s3://bills/why?/a@b.pdf", "s3://bills/why?/a@b.pdf"),
    ],
)
def test_secrets_in_a_url_are_not_shown(url, shown):
    assert without_secrets(url) == shown
