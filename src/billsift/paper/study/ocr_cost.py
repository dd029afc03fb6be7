"""What OCR costs in accuracy: the same digital invoices from their text layer, and rasterised through each engine."""

import io
import shutil
from collections.abc import Sequence
from dataclasses import replace

from PIL import Image
from tqdm import tqdm

from billsift.document import Document, Page
from billsift.errors import BillsiftError
from billsift.evaluation.folds import layout_of
from billsift.extraction.extractor import Extractor
from billsift.fields import CORE
from billsift.invoice import Json
from billsift.labels.files import cache_folder, digest
from billsift.labels.labels import Label
from billsift.model.storage import GENERATED_ONLY
from billsift.options import Options
from billsift.paper.examples import Labelled, tokens_printing, wanted_values
from billsift.paper.features import tokenise
from billsift.paper.study.field_scores import Answer, FoldModels, paper_scores, score_answers
from billsift.reading.cache import read_cached
from billsift.reading.formats import detect
from billsift.reading.render import scan_of

MOST_PAGES = 2  # of an invoice in the sample


def _pages(invoice: Labelled) -> tuple[Page, ...]:
    return tuple(layout.page for layout in invoice.tokens.context.layouts)


def digital_sample(invoices: Sequence[Labelled], size: int) -> list[int]:
    """Short PDFs with a text layer, one of each layout, in the order of their content hashes."""
    digital = [
        index
        for index, invoice in enumerate(invoices)
        if len(_pages(invoice)) <= MOST_PAGES
        and all(page.source == "text" for page in _pages(invoice))
        and detect(invoice.label.path.read_bytes()) == "pdf"
    ]
    by_layout: dict[str, int] = {}
    for index in sorted(digital, key=lambda index: digest(invoices[index].label)):
        by_layout.setdefault(layout_of(invoices[index].label), index)
    return list(by_layout.values())[:size]


def _through_ocr(invoice: Labelled, options: Options) -> tuple[Page, ...]:
    data, pages = invoice.label.path.read_bytes(), []
    for page in _pages(invoice):
        picture = io.BytesIO()
        Image.fromarray(scan_of(data, page.number, options.password)).save(picture, "PNG", compress_level=1)
        pages.append(replace(read_cached(picture.getvalue(), options, cache_folder()).pages[0], number=page.number))
    return tuple(pages)


def _default_answer(extractor: Extractor, pages: tuple[Page, ...]) -> Answer:
    invoice = extractor.extract_document(Document(pages), [[page.number for page in pages]])[0]
    return {field: invoice.fields[field].value for field in CORE}


def _score(
    labels: Sequence[Label], read: Sequence[tuple[Page, ...]], homes: list[int], models: FoldModels, options: Options
) -> Json:
    readings = [tokenise(pages, options.date_order) for pages in read]
    found = [
        tokens is not None and len(tokens_printing(Labelled(label, tokens), field)) > 0
        for label, tokens in zip(labels, readings, strict=True)
        for field in CORE
        if wanted_values(label, field)
    ]
    extractor = Extractor.load(GENERATED_ONLY, options)
    scores = paper_scores(labels, readings, homes, models)
    scores["default"] = score_answers(labels, (_default_answer(extractor, pages) for pages in read))
    return {
        "values_read": sum(found) / len(found) if found else None,
        "f1": {name: score["core"]["f1"] for name, score in scores.items()},
    }


def ocr_cost(
    invoices: Sequence[Labelled], homes: Sequence[int], models: FoldModels, options: Options, size: int
) -> Json:
    """Score up to `size` digital invoices from their text layer and through each OCR engine."""
    chosen = digital_sample(invoices, size) if size else []
    sample = [invoices[index] for index in chosen]
    readings, remarks = {}, []
    if sample:
        readings["text"] = [_pages(invoice) for invoice in sample]
        for engine in (replace(options, ocr="ppocr"), replace(options, ocr="tesseract")):
            try:
                progress = tqdm(sample, engine.ocr, unit="file", disable=None, leave=False)
                readings[engine.ocr] = [_through_ocr(invoice, engine) for invoice in progress]
            except BillsiftError as error:
                missing = engine.ocr == "tesseract" and not shutil.which("tesseract")
                cause = "Tesseract is not installed" if missing else error
                remarks.append(f"The cost of OCR was not measured for {engine.ocr}: {cause}.")
    else:
        cause = f"no invoice is a PDF with a text layer and at most {MOST_PAGES} pages" if size else "the sample is 0"
        remarks.append(f"The cost of OCR was not measured: {cause}.")
    labels, their_homes = [invoice.label for invoice in sample], [homes[index] for index in chosen]
    return {
        "invoices": len(sample),
        "pages": sum(len(_pages(invoice)) for invoice in sample),
        "readings": {name: _score(labels, read, their_homes, models, options) for name, read in readings.items()},
        "remarks": remarks,
    }
