"""A real `billsift serve` process on a free loopback port."""

import os
import re
import subprocess
import sys
import time

import httpx


def eventually(probe, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return result


def value(record, field):
    return record["invoice"]["fields"][field]["value"]


class Served:
    def __init__(self, data, *options, token=""):
        self.data = data
        log = data.with_suffix(".log")
        command = [sys.executable, "-m", "billsift", "serve", "--port", "0", "--data", data, "--workers", "1", *options]
        with log.open("w") as stream:
            self.process = subprocess.Popen(command, stderr=stream, env=os.environ | {"BILLSIFT_TOKEN": token})
        self.log = log.read_text
        eventually(lambda: "Ctrl-C" in self.log() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log()
        self.url = re.search(r"http://\S+", self.log())[0]
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()
        self.process.terminate()
        self.process.wait()
        assert "Traceback" not in self.log(), self.log()

    def get(self, path, **parameters):
        return self.http.get(f"/api/{path}", params=parameters).raise_for_status().json()

    def upload(self, content, name="invoice.pdf"):
        return self.http.post("/api/documents", files={"file": (name, content)})

    def read(self, content, name="invoice.pdf"):
        """Upload a file, and wait for its invoices."""
        return self.invoices_of(self.upload(content, name).raise_for_status().json()["id"])

    def invoices_of(self, document):
        eventually(lambda: self.get(f"documents/{document}")["state"] == "done")
        return [self.get(f"invoices/{found['id']}") for found in self.get(f"documents/{document}")["invoices"]]

    def fresh(self, record):
        return self.get(f"invoices/{record['id']}")

    def attempt(self, record, action, **body):
        return self.http.post(f"/api/invoices/{record['id']}/{action}", json={"version": record["version"], **body})

    def change(self, record, action, **body):
        response = self.attempt(record, action, **body)
        assert response.is_success, response.text
        return response.json()

    def approve(self, record):
        return self.change(record, "decision", state="approved", accept=[flag["code"] for flag in record["flags"]])
