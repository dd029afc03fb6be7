"""One bill in each format without pages, and the containers that bills come in."""

import io
import struct
import tarfile
from datetime import date
from email.message import EmailMessage

import pypdfium2 as pdfium
import xlsxwriter
from reading.specimens import zipped

VENDOR = "Łódź Dřevo Tools Ltd"
ITEMS = [
    ("Description", "Qty", "Unit price", "Amount"),
    ("Oak board", "4", "300.00", "1,200.00"),
    ("Delivery", "1", "20.00", "20.00"),
]
SUMS = [("Subtotal", "£1,220.00"), ("VAT 20%", "£244.00"), ("Total", "£1,464.00")]
ROWS = ITEMS + [("", "", *row) for row in SUMS]
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="urn:r" xmlns:v="urn:v"'
ODF = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "text", "table", "style", "fo", "draw", "svg"))


def heading(number):
    return [
        VENDOR,
        "12 Mill Lane, Leeds LS1 4AB",
        "INVOICE",
        f"Invoice number: {number}",
        "Invoice date: 14 March 2025",
    ]


def text(number="A-20417"):
    return "\n".join([*heading(number), "", *(f"{a:24}{b:>6}{c:>14}{d:>14}" for a, b, c, d in ROWS)])


def html(number="A-20417", more=""):
    rows = "".join(f"<tr><td>{a}" + "".join(f"<td align=right>{cell}" for cell in rest) for a, *rest in ROWS)
    return (
        "<html><body>" + "".join(f"<p>{line}" for line in heading(number)) + f"<table width=100%>{rows}</table>{more}"
    )


def word_paragraph(words, settings="", font=""):
    return f"<w:p><w:pPr>{settings}</w:pPr><w:r><w:rPr>{font}</w:rPr><w:t>{words}</w:t></w:r></w:p>"


def docx(number="A-20417", more="", footer=""):
    right = '<w:jc w:val="right"/>'
    cells = (
        "".join(f"<w:tc>{word_paragraph(cell, right * bool(i))}</w:tc>" for i, cell in enumerate(row)) for row in ROWS
    )
    table = "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"
    body = "".join(map(word_paragraph, heading(number))) + table + more
    body += '<w:sectPr><w:footerReference r:id="f"/></w:sectPr>'
    return zipped(
        {
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": '<Relationships><Relationship Id="f" Target="footer.xml"/></Relationships>',
            "word/footer.xml": f"<w:ftr {WORD}>{footer}</w:ftr>",
        }
    )


def opendocument(kind="text", more=""):
    rows = [(line,) for line in heading("A-20417")] + ROWS if kind == "spreadsheet" else ROWS
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>"
    table = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    lines = "" if kind == "spreadsheet" else "".join(f"<text:p>{line}</text:p>" for line in heading("A-20417"))
    body = f"<office:{kind}>{lines}<table:table>{table}{more}</table:table></office:{kind}>"
    content = f"<office:document-content {ODF}><office:body>{body}</office:body></office:document-content>"
    return zipped({"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content})


def workbook(fill):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        fill(book, book.add_worksheet())
    return stream.getvalue()


def fill_bill(book, sheet):
    money, pounds = (book.add_format({"num_format": code}) for code in ("#,##0.00", "[$£-809]#,##0.00"))
    sheet.set_column(0, 3, 16)
    sheet.write_column("A1", heading("A-20417")[:4])
    sheet.write("A5", "Invoice date:")
    sheet.write("B5", date(2025, 3, 14), book.add_format({"num_format": "d mmmm yyyy"}))
    sheet.write_row("A7", ITEMS[0])
    for row, (name, quantity, price) in enumerate([("Oak board", 4, 300), ("Delivery", 1, 20)], 7):
        sheet.write_row(row, 0, (name, quantity))
        sheet.write_row(row, 2, (price, price * quantity), money)
    sheet.write_column("C10", [caption for caption, _ in SUMS])
    sheet.write_column("D10", (1220, 244), pounds)
    sheet.write_formula("D12", "=D10+D11", pounds, 1464)


def mail(*attachments, body="Please see the attached.", subtype="plain"):
    message = EmailMessage()
    message["From"], message["Subject"] = "billing@example.com", "Your invoice"
    message.set_content(body, subtype=subtype)
    for name, content in attachments:
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message


def mailbox(*messages):
    return b"".join(b"From a@example.com Fri Mar 21 09:14:00 2025\n" + bytes(one) + b"\n" for one in messages)


def tarred(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return stream.getvalue()


def with_attachments(data, files):
    document, stream = pdfium.PdfDocument(data), io.BytesIO()
    for name, content in files.items():
        document.new_attachment(name).set_data(content)
    document.save(stream)
    return stream.getvalue()


def signed(content):
    """In BER, with lengths left open and the content in chunks, as signing programs stream it."""

    def opened(tag, *parts):
        return bytes([tag, 0x80]) + b"".join(parts) + b"\0\0"

    chunks = [content[start : start + 100] for start in range(0, len(content), 100)]
    octets = opened(0x24, *(bytes([4, len(chunk)]) + chunk for chunk in chunks))
    pkcs7 = bytes.fromhex("06092a864886f70d0107")
    inner = opened(0x30, b"\2\1\1\x31\0", opened(0x30, pkcs7 + b"\1", opened(0xA0, octets)), b"\x31\0")
    return opened(0x30, pkcs7 + b"\2", opened(0xA0, inner))


def winmail(files):
    """A dictionary among the files is an embedded message."""

    def attribute(id, value):
        return struct.pack("<BHHI", 2, id, 6, len(value)) + value + struct.pack("<H", sum(value) & 0xFFFF)

    def variable(kind, id, value):
        return struct.pack("<HHII", kind, id, 1, len(value)) + value + bytes(-len(value) % 4)

    data = b"\x78\x9f\x3e\x22\1\0"
    for name, content in files.items():
        data += attribute(0x9002, bytes(14)) + attribute(0x8010, b"SHORT~1\0")
        values = [variable(0x1F, 0x3707, f"{name}\0".encode("utf-16-le")), struct.pack("<HHI", 3, 0x3705, 1)]
        if isinstance(content, dict):
            values.append(variable(0x0D, 0x3701, bytes(16) + winmail(content)))
        else:
            data += attribute(0x800F, content)
        data += attribute(0x9005, struct.pack("<I", len(values)) + b"".join(values))
    return data


def outlook(files, page=None):
    """A dictionary among the files is an embedded message."""

    def storage(header, streams, numbers):
        entries = [struct.pack("<IIQ", tag, 6, len(value)) for tag, value in streams.items()]
        entries += [struct.pack("<IIQ", tag, 6, value) for tag, value in numbers.items()]
        named = {f"__substg1.0_{tag:08X}": value for tag, value in streams.items()}
        return named | {"__properties_version1.0": bytes(header) + b"".join(entries)}

    def message(header, files, page):
        tree = storage(header, {0x10130102: page.encode()} if page else {}, {0x3FDE0003: 65001})
        for index, (name, content) in enumerate(files.items()):
            streams = {0x3707001F: name.encode("utf-16-le")}
            if isinstance(content, dict):
                inner = storage(8, streams, {0x37050003: 5}) | {"__substg1.0_3701000D": message(24, content, None)}
            else:
                inner = storage(8, streams | {0x37010102: content}, {0x37050003: 1})
            tree[f"__attach_version1.0_#{index:08X}"] = inner
        return tree

    return compound_file(message(32, files, page))


def compound_file(tree):
    """An OLE file of nested dictionaries."""
    free, end = 0xFFFFFFFF, 0xFFFFFFFE
    sectors, table, small, small_table, entries = bytearray(), [], bytearray(), [], []

    def store(data, space, chain, size):
        start, count = len(chain), -(-len(data) // size)
        space += data.ljust(count * size, b"\0")
        chain += [*range(start + 1, start + count), end][:count]
        return start if count else end

    def add(name, value):
        entry, index = {"name": name, "next": free, "child": free, "start": 0, "size": 0, "type": 1}, len(entries)
        entries.append(entry)
        if isinstance(value, bytes):
            place = (small, small_table, 64) if len(value) < 4096 else (sectors, table, 512)
            entry |= {"type": 2, "size": len(value), "start": store(value, *place)}
        else:
            for child in [add(*item) for item in value.items()]:
                entries[child]["next"], entry["child"] = entry["child"], child
        return index

    def packed(numbers, count):
        return struct.pack(f"<{count}I", *numbers, *[free] * (count - len(numbers)))

    add("Root Entry", tree)
    entries[0] |= {"type": 5, "size": len(small), "start": store(bytes(small), sectors, table, 512)}
    small_count = len(small_table) // 128 + 1
    small_start = store(packed(small_table, 128 * small_count), sectors, table, 512)
    directory = b"".join(
        struct.pack(
            "<64sHBBIII36xIQ",
            e["name"].encode("utf-16-le"),
            2 * len(e["name"]) + 2,
            e["type"],
            1,
            free,
            e["next"],
            e["child"],
            e["start"],
            e["size"],
        )
        for e in entries
    )
    first, count = store(directory, sectors, table, 512), len(table) // 127 + 1
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x9I", 62, 3, 0xFFFE, 9, 6, 0, count, first, 0, 4096, small_start, small_count, end, 0
    )
    return (
        header
        + packed(range(len(table), len(table) + count), 109)
        + sectors
        + packed(table + [0xFFFFFFFD] * count, 128 * count)
    )
