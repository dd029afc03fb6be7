"""Long files are extracted in little memory, and with the same results."""

import tracemalloc
from dataclasses import replace

from batch.papers import invoice_pdf

from billsift.extraction import network_scorer
from billsift.extraction.extractor import Extractor
from billsift.model import neural
from billsift.options import Options
from billsift.reading.reader import read_document


def test_scoring_in_parts_from_the_shelf_changes_no_value(monkeypatch):
    document = read_document(invoice_pdf(1, 2, 3, 4), Options())
    whole = Extractor().analyse(document)
    monkeypatch.setattr(neural, "_CANDIDATES_AT_ONCE", 7)
    in_parts = Extractor().analyse(document)
    monkeypatch.setattr(network_scorer, "MAX_CANDIDATES_IN_MEMORY", 20)
    shelved = Extractor().analyse(document)
    assert (shelved.scores.choices == in_parts.scores.choices).all()
    assert abs(in_parts.scores.choices - whole.scores.choices).max() < 0.01
    assert shelved.values == whole.values


def test_the_pages_of_finished_invoices_are_not_kept():
    document, extractor = read_document(invoice_pdf(*range(1, 41)), Options()), Extractor()
    extractor.extract_document(document)  # fills the caches

    def working_memory(pages):
        tracemalloc.start()
        invoices = extractor.extract_document(replace(document, pages=document.pages[:pages]))
        kept, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert len(invoices) == pages
        return peak - kept

    assert working_memory(40) < 2 * working_memory(4)
