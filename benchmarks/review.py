"""Time the review server and its page with many stored invoices."""

import argparse
import io
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import httpx

TARGET_MS = 200
INVOICES_A_VENDOR = 50
BROWSER_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Runs the action, and resolves to the milliseconds until the frame in which the selector matches has been drawn.
UNTIL_DRAWN = """([action, selector]) => new Promise((resolve) => {
    const began = performance.now();
    if (action.hash) location.hash = action.hash;
    else document.body.dispatchEvent(new KeyboardEvent("keydown", {...action, bubbles: true}));
    const look = () => document.querySelector(selector)
        ? setTimeout(() => resolve(performance.now() - began)) : requestAnimationFrame(look);
    requestAnimationFrame(look);
})"""


def fill(data, count):
    """Each vendor's generated invoice, stored again and again under new numbers. The older half is approved."""
    from billsift.extraction.extractor import Extractor
    from billsift.reading.reader import read_document
    from billsift.store import documents, flags, invoices, lessons, review
    from billsift.store.folder import Folder
    from billsift.store.readings import StoredReading
    from billsift.synth import generate

    extractor, originals = Extractor(), []
    for seed in range(max(count // INVOICES_A_VENDOR, 1)):
        content = generate(seed, vendor_seed=seed).data
        document = read_document(content)
        (invoice,) = extractor.extract_document(document, [[page.number for page in document.pages]])
        originals.append((content, invoice, StoredReading.of(document, {})))
    with Folder(data).owned() as folder, folder.database.write() as db:
        for serial in range(count):
            content, invoice, reading = originals[serial % len(originals)]
            number = replace(invoice.invoice_number, value=f"B-{serial}")
            invoice = replace(invoice, fields={**invoice.fields, "invoice_number": number})
            file = folder.keep(io.BytesIO(content + b"%% copy %d\n" % serial))
            documents.add(db, file, f"invoice-{serial}.pdf", packed=False)
            (task,) = documents.tasks(db, 1)
            # Counted as up to date with the lessons, as on a server that has been running.
            generation = lessons.generation(db)
            documents.finish(db, task.member, documents.Outcome([invoice], reading, len(invoice.pages), generation))
            if serial < count // 2:
                stored = invoices.load(db, invoices.parts_of(db, task.member)[0]["id"])
                accept = [flag["code"] for flag in flags.flags_of(db, stored.id)]
                review.decide(db, review.Edit(stored.id, stored.version), "approved", accept=accept)


@contextmanager
def serving(data):
    command = [sys.executable, "-m", "billsift", "serve", "--port", "0", "--data", data]
    log = data.with_suffix(".log")
    with log.open("w") as stream, subprocess.Popen(command, stderr=stream) as process:
        try:
            while not (address := re.search(r"http://\S+", log.read_text())):
                if process.poll() is not None:
                    raise RuntimeError(log.read_text())
                time.sleep(0.05)
            with httpx.Client(base_url=f"{address[0]}/api/", timeout=600, trust_env=False) as http:
                yield address[0], http
        finally:
            process.terminate()


def timed(action, *args, **more):
    began = time.perf_counter()
    action(*args, **more)
    return 1000 * (time.perf_counter() - began)


def show(name, times, *, judged=False):
    median = statistics.median(times)
    verdict = f"  (target: under {TARGET_MS} ms: {'met' if median < TARGET_MS else 'MISSED'})" if judged else ""
    print(f"  {name:<50}{median:8.0f} ms median{max(times):8.0f} ms slowest{verdict}", flush=True)


def time_the_api(http, rounds):
    def get(path, **parameters):
        return http.get(path, params=parameters).raise_for_status()

    def post(path, **body):
        return http.post(path, json=body).raise_for_status().json()

    def open_invoice(id):
        record = get(f"invoices/{id}").json()
        get(f"invoices/{id}/words")
        get(f"files/{record['file']}/pages/1")

    def approve(record):
        accept = [flag["code"] for flag in record["flags"]]
        post(f"invoices/{record['id']}/decision", version=record["version"], state="approved", accept=accept)

    def settle():
        while get("status").json()["learning"]:
            time.sleep(0.1)

    settle()
    ids = [item["id"] for item in get("invoices", limit=2 * rounds + 1).json()["items"]]
    open_invoice(ids.pop())
    show(
        "queue, with its counts", [timed(lambda: (get("status"), get("invoices"))) for _ in range(rounds)], judged=True
    )
    show("search", [timed(get, "invoices", q=f"B-{7 * turn}") for turn in range(rounds)])
    show("an invoice, its words and its page image", [timed(open_invoice, id) for id in ids[:rounds]], judged=True)
    approving, opening = [], []
    for id, following in zip(ids[:rounds], ids[rounds:], strict=False):
        approving.append(timed(approve, get(f"invoices/{id}").json()))
        opening.append(timed(open_invoice, following))
    show("approve", approving)
    show("the next invoice, while the lesson spreads", opening, judged=True)
    settle()
    approve(get(f"invoices/{ids[-1]}").json())
    show("one lesson, held against the whole queue", [timed(settle)])
    approved = get("status").json()["counts"]["approved"]
    for format in ("csv", "xlsx"):
        export = timed(lambda format=format: get(f"exports/{post('exports', format=format, scope='all')['id']}"))
        show(f"export {approved:,} invoices as {format}", [export])


def time_the_page(address, rounds):
    executable = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not executable:
        return print("  The page is not timed: there is no Chromium on PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=BROWSER_FLAGS)
        page = browser.new_page(viewport={"width": 1440, "height": 900})

        def until_another_invoice(action):
            page.wait_for_timeout(500)  # a person's quickest look at an invoice
            shown = page.evaluate("document.querySelector('.invoice')?.dataset.id")
            return page.evaluate(UNTIL_DRAWN, [action, f".invoice:not([data-id='{shown}']) .ready .page:not(.loading)"])

        # Flagged invoices ask before they are approved, and they come first.
        queue = "#/?sort=newest"
        page.goto(f"{address}/{queue}")
        first = page.locator(".queue a").first.get_attribute("href")
        openings, returns = [], []
        for link in page.locator(".queue a").evaluate_all("links => links.map((link) => link.hash)")[:rounds]:
            openings.append(until_another_invoice({"hash": link}))
            returns.append(page.evaluate(UNTIL_DRAWN, [{"hash": queue}, ".queue tbody tr"]))
        show("page: the queue", returns, judged=True)
        show("page: an invoice from the queue, with its image", openings)
        until_another_invoice({"hash": first})
        skips = [until_another_invoice({"key": "n", "altKey": True}) for _ in range(rounds)]
        show("page: the next invoice", skips, judged=True)
        approvals = []
        for _ in range(rounds):
            asks = page.locator(".notice").count() or not page.locator("#field-total").input_value()
            took = until_another_invoice({"key": "n", "altKey": True} if asks else {"key": "Enter", "ctrlKey": True})
            approvals += [] if asks else [took]
        show("page: approve, until the next is shown", approvals, judged=True)


def main(argv=None):
    parser = argparse.ArgumentParser(prog="python -m benchmarks.review", description=__doc__)
    parser.add_argument("--invoices", type=int, default=10_000, help="how many are stored (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=15, help="repeats of each timing (default: %(default)s)")
    args = parser.parse_args(argv)
    if args.invoices < 12 * args.rounds:
        parser.error("store at least 12 invoices for each round")
    with tempfile.TemporaryDirectory(prefix="billsift-review-") as scratch:
        data = Path(scratch) / "data"
        print(f"  Stored {args.invoices:,} invoices in {timed(fill, data, args.invoices) / 1000:.0f} s.", flush=True)
        with serving(data) as (address, http):
            time_the_api(http, args.rounds)
            time_the_page(address, args.rounds)


if __name__ == "__main__":
    main()
