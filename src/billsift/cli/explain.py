"""`billsift explain`: why each value was chosen."""

import argparse
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from billsift.cli.reading_options import add_reading_options, reading_options
from billsift.errors import UsageError, faults_as_unreadable
from billsift.reading.formats import readable_formats

if TYPE_CHECKING:
    from billsift.invoice import Invoice

_MOST_PAGES_DRAWN = 12


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=f"a {readable_formats()}")
    parser.add_argument("--member", metavar="NAME", help="the document to explain, in a file that holds several")
    parser.add_argument("-o", "--output", type=Path, metavar="PNG", help="draw the boxes on the pages")
    parser.add_argument("--model", metavar="FILE", help="a model from `billsift train` or the review page")
    add_reading_options(parser)


def _describe(invoice: "Invoice", features: Mapping[str, list[tuple[str, float]]]) -> Iterator[str]:
    from billsift.fields import to_text

    pages = f", pages {invoice.pages[0]} to {invoice.pages[-1]}" if len(invoice.pages) > 1 else ""
    yield f"{invoice.document_type or 'document'}{pages}: {invoice.status}"
    yield from (f"  check: {reason.message}" for reason in invoice.reasons)
    yield ""
    for name, field in invoice.fields.items():
        place = f", {field.source}" + (f" on page {field.page}" if field.page else "") if field.source else ""
        yield f"{name:15} {to_text(field.value) or '(absent)'}  [{field.confidence:.1%}{place}]"
        if field.source == "derived" and any(sign in (field.text or "") for sign in (" + ", " - ")):
            yield f"{'':15}   = {field.text}"
        yield from (f"{'':15}   {weight:+5.1f}  {feature}" for feature, weight in features.get(name, ()))
        for other in field.alternatives:
            yield f"{'':15}   or {to_text(other.value) or '(absent)'}  [{other.confidence:.1%}]"
    checks = ", ".join(f"{check.name} {'passed' if check.passed else 'FAILED'}" for check in invoice.checks)
    yield from ("", f"line items: {len(invoice.line_items)}; checks: {checks or 'none apply'}", "")


def run(args: argparse.Namespace) -> int:
    from billsift.extraction.extractor import Extractor
    from billsift.reading.containers.members import only_document
    from billsift.reading.limits import MAX_BYTES
    from billsift.reading.reader import read_document, with_pages
    from billsift.reading.render import render_page
    from billsift.values.printable import printable

    if not args.file.is_file():
        raise UsageError(f"there is no file {args.file}")
    if args.output and (args.output.suffix.lower() != ".png" or args.output.resolve() == args.file.resolve()):
        raise UsageError("-o must name a .png file other than the invoice itself")
    if args.output and not args.output.parent.is_dir():
        raise UsageError(f"there is no folder {args.output.parent}")
    extractor = Extractor.load(args.model, reading_options(args))
    with args.file.open("rb") as file:
        data = only_document(file.read(MAX_BYTES + 1), args.member, args.password)
    if data is None:
        raise UsageError(f"{args.file} holds several documents: give --member, as `billsift extract` names one")
    with faults_as_unreadable():
        data = with_pages(data)
        document = read_document(data, extractor.options)
        invoices = extractor.extract_document(document)
        lines = [line for one in invoices for line in _describe(one, extractor.strongest_features(document, one))]
    print(*map(printable, lines), sep="\n")
    if args.output:
        from billsift.export.overlay import draw_overlay

        if not document.pages:
            raise UsageError("an XML file has no pages to draw on")
        shown = sorted({field.page for invoice in invoices for field in invoice.fields.values() if field.page} | {1})
        pages = {number: render_page(data, number, password=args.password) for number in shown[:_MOST_PAGES_DRAWN]}
        draw_overlay(pages, invoices).save(args.output)
    return 0
