import io
import zipfile

from batch.papers import invoice_pdf
from PIL import Image

from billsift.batch import allowance, worker


def test_every_page_of_every_member_earns_time(monkeypatch):
    fax, archive, allowed = io.BytesIO(), io.BytesIO(), []
    page = Image.new("1", (8, 8))
    page.save(fax, "TIFF", save_all=True, append_images=[page] * 3)
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("fax.tif", fax.getvalue())
        members.writestr("locked.pdf", invoice_pdf(1, 2, 3, password="secret"))
        members.writestr("broken.pdf", b"%PDF-")
    monkeypatch.setattr(worker, "allow", lambda seconds, pages: allowed.append(seconds))
    allowance.allow_for(archive.getvalue(), "secret")
    assert allowed == [(4 + 3 + 1) * allowance.SECONDS_A_PAGE]
