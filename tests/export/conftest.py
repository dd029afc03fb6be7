import io

import pytest

from billsift.export.formats import open_writer


@pytest.fixture
def written():
    def write(format, *invoices):
        stream = io.BytesIO()
        with open_writer(format, stream) as writer:
            for invoice in invoices:
                writer.write(invoice)
        return stream.getvalue()

    return write
