from billsift.export.names import file_name
from billsift.invoice import Invoice


def test_usual_name(make):
    assert file_name(make()) == "Müller-Söhne-GmbH_2025-03-07_00123"
    assert file_name(Invoice()) == "unknown-vendor_no-date_no-number"


def test_a_name_is_never_a_path_or_too_long(make):
    assert file_name(make(vendor_name="../../etc\x00", invoice_number="-C:\\a/b")) == "etc_2025-03-07_C-a-b"
    assert len(file_name(make(vendor_name="株" * 300, invoice_number="9" * 300)).encode()) < 200
