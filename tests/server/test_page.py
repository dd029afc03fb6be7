"""The review page, in headless Chromium."""

import csv
import os
import re
import shutil

import pytest
from reading import parcels
from reading.specimens import zipped
from server.served import Served, value
from server.stationery import UBL, invoice_pdf, overlooked, references

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def missing(what):
    (pytest.fail if os.environ.get("BILLSIFT_REQUIRE_BROWSER") == "1" else pytest.skip)(
        f"the browser tests need {what}"
    )


try:
    from playwright.sync_api import expect, sync_playwright
except ImportError:
    sync_playwright = None


@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not executable or not sync_playwright:
        missing("playwright" if executable else "Chromium on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=QUIET)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        yield page
    assert faults == []


def choose(page, files):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload").click()
    chooser.value.set_files(
        [{"name": name, "mimeType": "application/pdf", "buffer": data} for name, data in files.items()]
    )


def open_invoice(page, served, record):
    page.goto(f"{served.url}/#/invoices/{record['id']}")
    expect_invoice(page, record)


def expect_invoice(page, record):
    expect(page.locator(f".invoice[data-id='{record['id']}'] .viewer.ready .page:not(.loading)").first).to_be_visible()


def point_at(page, served, record, text):
    """Move the pointer to the middle of a word on the first page."""
    (box,) = [word["box"] for word in served.get(f"invoices/{record['id']}/words")[0]["words"] if word["text"] == text]
    page.locator(".pages").evaluate("pages => pages.scrollTo(0, 0)")
    paper = page.locator(".page").first.bounding_box()
    page.mouse.move(
        paper["x"] + paper["width"] * (box[0] + box[2]) / 2, paper["y"] + paper["height"] * (box[1] + box[3]) / 2
    )


def enter(page, field, text):
    page.locator(f"#field-{field}").fill(text)
    page.keyboard.press("Enter")


def expect_history(page, text):
    expect(page.locator(".history li").first).to_contain_text(text)


def test_upload_correct_approve_the_second_is_right_and_export(page, tmp_path):
    token = "a-secret-of-some-length"
    with Served(tmp_path / "data", "--max-queue", "1", token=token) as served:
        page.goto(served.url)
        page.get_by_label("The token").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_text("Drop invoices here")).to_be_visible()

        # The queue has room for one, so the other is refused, and the page sends it again.
        with page.expect_response(lambda response: response.status == 429):
            choose(page, {f"{serial}.pdf": invoice_pdf("Harbour Freight Ltd", serial) for serial in (1, 2)})
        expect(page.locator(".tray")).to_contain_text("2 files read")
        expect(page.locator(".queue tbody tr")).to_have_count(2)
        first, second = (served.fresh(item) for item in served.get("invoices")["items"])
        caption = overlooked(first, second)
        taught, expected = (references(int(record["invoice"]["file"][0]))[caption] for record in (first, second))

        # Whether approving asks first depends on what the model made of the other fields.
        page.add_locator_handler(page.get_by_role("button", name="Approve anyway"), lambda button: button.click())
        page.locator(".queue tbody tr").first.click()
        expect_invoice(page, first)
        page.locator("#field-po_number").click()
        point_at(page, served, first, taught)
        page.mouse.down()
        page.mouse.up()
        expect_history(page, taught)
        page.keyboard.press("Control+Enter")

        expect_invoice(page, second)
        assert page.locator("#field-po_number").input_value() == expected
        page.get_by_role("button", name="Approve").click()
        expect(page.get_by_text("All reviewed")).to_be_visible()

        page.keyboard.press("e")
        page.get_by_label("CSV").check()
        with page.expect_download() as download:
            page.keyboard.press("Enter")
        with download.value.path().open(encoding="utf-8-sig") as exported:
            assert {row["po_number"] for row in csv.DictReader(exported)} == {taught, expected}


def test_the_keyboard_alone_is_enough(page, served):
    for serial in (501, 502, 503):
        served.read(invoice_pdf(f"Keys {serial} Ltd", serial), f"keyboard-{serial}.pdf")
    first, second, third = served.get("invoices", q="keyboard-")["items"]
    page.goto(served.url)
    expect(page.locator(".queue")).to_be_visible()
    page.keyboard.type("/keyboard-")
    expect(page.locator(".queue tbody tr")).to_have_count(3)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect_invoice(page, first)

    for key in ["ArrowUp"] * 40 + ["ArrowDown"] * 5:
        page.keyboard.press(key)
    expect(page.locator("#field-po_number")).to_be_focused()
    page.keyboard.type("har-1\n")
    expect_history(page, "har-1")
    page.keyboard.press("Alt+z")
    expect_history(page, "Undone")

    page.keyboard.press("Alt+h")
    page.get_by_label("Note").wait_for()
    page.keyboard.type("ask Ann\n")
    expect_invoice(page, second)
    page.keyboard.press("Alt+r")
    page.get_by_label("Note").wait_for()
    page.keyboard.press("Enter")
    expect_invoice(page, third)
    assert [(served.fresh(item)["state"], served.fresh(item)["note"]) for item in (first, second)] == [
        ("held", "ask Ann"),
        ("rejected", None),
    ]
    page.keyboard.press("Alt+z")
    expect_invoice(page, second)
    assert served.fresh(second)["state"] == "waiting"
    page.keyboard.press("Escape")
    expect(page.locator(".queue tbody tr")).to_have_count(2)


def test_dragging_alternatives_refusals_and_line_items(page, served):
    (record,) = served.read(invoice_pdf("Pointer Ltd", 510))
    open_invoice(page, served, record)
    page.locator("#field-due_date").click()
    point_at(page, served, record, "17")
    page.mouse.down()
    point_at(page, served, record, "2025")
    page.mouse.up()
    expect(page.locator("#field-due_date")).to_have_value("2025-03-17")

    enter(page, "due_date", "5/6/2025")
    expect(page.locator("[data-field=due_date] .problem")).to_be_visible()
    page.keyboard.press("Control+Enter")
    page.keyboard.press("Alt+2")
    expect(page.locator("#field-due_date")).to_have_value("2025-05-06")

    page.keyboard.press("Alt+l")
    rows = len(record["invoice"]["line_items"])
    page.get_by_role("button", name="Add a row").click()
    expect(page.get_by_label(f"Description, row {rows + 1}")).to_be_focused()
    for cell in ("Straps", "3", "1,50", "", "4,50"):
        page.keyboard.type(cell)
        page.keyboard.press("Tab")
    expect(page.get_by_label(f"Amount, row {rows + 1}")).to_have_value("4.50")
    stored = served.fresh(record)
    added = stored["invoice"]["line_items"][-1]
    assert (added["description"], added["adds_up"], stored["state"]) == ("Straps", True, "waiting")
    page.get_by_label(f"Remove row {rows + 1}").click()
    expect(page.locator(".items tbody tr")).to_have_count(rows)


def test_two_editors_do_not_overwrite_each_other_silently(page, served):
    (record,) = served.read(invoice_pdf("Shared Ltd", 520))
    open_invoice(page, served, record)
    page.locator("#field-po_number").fill("MINE")
    served.change(record, "corrections", field="po_number", text="THEIRS", by="Ann")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".notice.conflict")).to_contain_text("Ann changed")
    expect(page.locator("[data-field=po_number] .problem")).to_contain_text("THEIRS")
    assert (value(served.fresh(record), "po_number"), served.fresh(record)["state"]) == ("THEIRS", "waiting")
    page.keyboard.press("Enter")
    expect_history(page, "THEIRS → MINE")


def test_a_split_is_mended_and_a_duplicate_asks_first(page, served):
    record = served.read(invoice_pdf("Stapled Ltd", 530, 531))[0]
    record = served.change(record, "split", parts=[[1, 2]])
    (earlier,) = served.read(invoice_pdf("Stapled Ltd", 530))
    open_invoice(page, served, record)
    page.keyboard.press("Alt+s")
    page.get_by_role("checkbox", name="Page 2").check()
    page.keyboard.press("Enter")
    expect(page.locator(".page")).to_have_count(1)
    part, _ = served.invoices_of(record["document"])
    for copy in (part, earlier):
        for field, text in (("vendor_name", "Stapled Ltd"), ("invoice_number", "INV-530")):
            served.change(served.fresh(copy), "corrections", field=field, text=text)
    served.approve(served.fresh(earlier))
    page.reload()
    expect(page.locator(".notice.flag")).to_contain_text("Duplicate")
    page.keyboard.press("Control+Enter")
    page.get_by_role("button", name="Approve anyway").click()
    expect(page.locator(".toast")).to_contain_text("Approved")
    assert served.fresh(part)["state"] == "approved"


def test_looking_at_an_invoice_changes_nothing(page, served):
    (record,) = served.read(invoice_pdf("Refund Ltd", 535))
    record = served.change(record, "corrections", field="document_type", value="credit_note")
    open_invoice(page, served, record)
    expect(page.locator("#field-document_type")).to_have_value("credit_note")
    for key in ["ArrowDown"] * 20 + ["Escape"]:
        page.keyboard.press(key)
    expect(page.locator(".queue")).to_be_visible()
    assert served.fresh(record)["version"] == record["version"]


def test_text_from_a_document_stays_text(page, served):
    markup = "<b id=injected>bold"
    (record,) = served.read(invoice_pdf("Markup Ltd", 540), f"{markup}.pdf")
    served.change(record, "corrections", field="vendor_name", text=markup)
    for address in ("/#/?q=injected", f"/#/invoices/{record['id']}"):
        page.goto(served.url + address)
        expect(page.locator(".queue a, h1")).to_have_text(re.compile(markup))
        expect(page.locator("#injected")).to_have_count(0)


def test_a_dropped_file_is_read(page, served):
    page.goto(served.url)
    expect(page.get_by_role("button", name="Upload")).to_be_visible()
    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'dropped.xml')); return data; }",
        UBL.decode().replace("X-106", "X-550"),
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    page.locator(".queue a", has_text="dropped.xml").click()
    expect(page.locator("#field-invoice_number")).to_have_value("X-550")
    expect(page.get_by_text("An e-invoice")).to_be_visible()


def test_the_api_page_lists_every_operation(page, served):
    page.goto(f"{served.url}/docs")
    paths = served.http.get("/openapi.json").json()["paths"]
    expect(page.locator("details")).to_have_count(sum(map(len, paths.values())))


def test_the_payment_status_is_chosen_from_a_list(page, served):
    (record,) = served.read(invoice_pdf("Debit Ltd", 910))
    open_invoice(page, served, record)
    for label, status in (("Will be collected", "collected"), ("To be paid", None)):
        with page.expect_response(lambda response: response.url.endswith("/corrections")):
            page.get_by_label("Payment status").select_option(label=label)
        assert served.fresh(record)["invoice"]["fields"]["payment_status"]["value"] == status


def test_the_tray_names_what_was_skipped(page, served):
    page.goto(served.url)
    choose(page, {"march.zip": zipped({"a.docx": parcels.docx("T-7001"), "<b>list.csv": b"a,b", "Thumbs.db": b"\0"})})
    expect(page.locator(".tray header")).to_contain_text("1 file read")
    expect(page.locator(".tray header")).to_contain_text("1 skipped")
    expect(page.locator(".tray li.skipped")).to_contain_text("march.zip: <b>list.csv")
