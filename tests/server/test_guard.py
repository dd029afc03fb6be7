import re
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from server.served import Served, eventually

from billsift.errors import UsageError
from billsift.server.routes.pages import STATIC
from billsift.server.settings import ServerSettings

TOKEN = "a-secret-of-some-length"
FORM = {"content-type": "multipart/form-data; boundary=cut"}
PART = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a.pdf"\r\n\r\n'


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    options = ("--max-upload", "1", "--max-queue", "1", "--allow-host", "bills.example")
    with Served(tmp_path_factory.mktemp("strict") / "data", *options, token=TOKEN) as served:
        yield served


@pytest.mark.parametrize(
    "settings",
    [{"host": "0.0.0.0"}, {"host": ""}, {"host": "::"}, {"allowed_hosts": ("bills.example",)}, {"token": "short"}],
)
def test_anything_but_loopback_needs_a_good_token(tmp_path, settings):
    with pytest.raises(UsageError, match="token"):
        ServerSettings(tmp_path, **settings)


def test_the_default_is_loopback(served):
    assert served.url.startswith("http://127.0.0.1:")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:8000"}, 200),
        ({"host": "[::1]:8000", "origin": "http://[::1]:8000"}, 200),
        ({"host": "other.example"}, 400),
        ({"host": "localhost.other.example"}, 400),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
    ],
)
def test_other_sites_are_refused(served, headers, status):
    assert served.http.get("/api/status", headers=headers).status_code == status
    assert served.http.post("/api/approvals", json={"revision": 0}, headers=headers).status_code == status


def test_data_needs_the_token_or_its_cookie(strict):
    with httpx.Client(base_url=strict.url, trust_env=False) as stranger:
        assert stranger.get("/").status_code == 200
        for path, methods in stranger.get("/openapi.json").json()["paths"].items():
            for method in methods if path != "/api/session" else ():
                assert stranger.request(method, re.sub(r"{\w+}", "1", path)).status_code == 401, path
        assert stranger.get("/api/status", headers={"authorization": "Bearer wrong"}).status_code == 401
        assert stranger.post("/api/session", json={"token": "wrong"}).status_code == 401
        cookie = stranger.post("/api/session", json={"token": TOKEN}).headers["set-cookie"]
        assert "HttpOnly" in cookie and TOKEN not in cookie
        assert stranger.get("/api/status").status_code == 200
    assert strict.http.get("/api/status", headers={"host": "bills.example"}).status_code == 200


@pytest.mark.parametrize("path", ["/extract", "/api/documents"])
def test_the_size_limit_holds_with_and_without_a_declared_length(strict, path):
    assert strict.http.post(path, files={"file": b"x" * 1_000_001}).status_code == 413
    assert strict.http.post(path, files={"file": b"x" * 2_000_000}).status_code == 413
    # The form never ends, so only a count kept while it streams can refuse it.
    assert strict.http.post(path, content=iter([PART, *[b"x" * 100_000] * 20]), headers=FORM).status_code == 413
    assert strict.get("documents") == []


def test_a_full_queue_answers_429_until_there_is_room(strict):
    finish = threading.Event()

    def slowly():
        yield PART
        finish.wait(120)
        yield b"\r\n--cut--\r\n"

    def refused():
        answer = strict.http.post("/api/documents")
        return answer if answer.status_code == 429 else None

    def occupy():
        while strict.http.post("/extract", content=slowly(), headers=FORM).status_code == 429:
            pass

    with ThreadPoolExecutor(1) as threads:
        slow = threads.submit(occupy)
        try:
            assert eventually(refused).headers["retry-after"]
        finally:
            finish.set()
        slow.result()
    assert not refused()


def test_the_pages_are_self_contained(served):
    for path in ("/", "/docs", "/api/status", "/nowhere"):
        policy = served.http.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
    for file in STATIC.rglob("*.*"):
        assert not re.search(r"https?://(?!www\.w3\.org/2000/svg)|innerHTML", file.read_text("utf-8")), file
