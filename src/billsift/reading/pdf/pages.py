"""Read a PDF into pages of words."""

from billsift.document import Document
from billsift.options import Options
from billsift.reading import progress
from billsift.reading.pdf.file import embedded_einvoice, load_page, open_pdf
from billsift.reading.pdf.text_layer import read_text_layer
from billsift.reading.pdf.triage import contents_of, needs_ocr
from billsift.reading.scans import read_scanned_page, rereader


def read_pdf(data: bytes, options: Options) -> Document:
    """Read each page from its text layer or, where that is of no use, by OCR."""
    with open_pdf(data, options.password) as pdf:
        progress.reached(len(pdf))
        xml = None if options.ignore_xml else embedded_einvoice(pdf)
        pages, scanned = [], []
        for number in range(1, len(pdf) + 1):
            source = load_page(pdf, number)
            contents = contents_of(source)
            page, lost_share = read_text_layer(source, number)
            if needs_ocr(page, lost_share, contents):
                scanned.append(number)
            pages.append(page)
            source.close()
    for number in scanned:
        pages[number - 1] = read_scanned_page(data, number, options)
    return Document(tuple(pages), xml, rereader(data, pages, options))
