import json
import os
import re
import subprocess
import sys
from io import BytesIO

import pypdfium2
import pytest
from PIL import Image

from billsift.cli.main import main
from billsift.locales import FOLDER
from billsift.synth import KINDS, generate, write_samples
from billsift.synth.content.vocabulary import LANGUAGES, word_lists

DIGEST = """
import hashlib
from billsift.synth import generate
print(hashlib.sha256(b"".join(generate(seed, scan=seed < 2).data for seed in range(150))).hexdigest())
"""


def pdf_pages(data):
    with pypdfium2.PdfDocument(data) as document:
        return [page.get_textpage().get_text_range() for page in document]


def test_bytes_do_not_depend_on_the_hash_seed():
    runs = {
        subprocess.check_output([sys.executable, "-c", DIGEST], env=os.environ | {"PYTHONHASHSEED": hash_seed})
        for hash_seed in ("1", "2")
    }
    assert len(runs) == 1


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", KINDS)
def test_every_language_writes_every_kind(language, kind):
    for seed in range(8):
        sample = generate(seed, language=language, kind=kind)
        assert (sample.label["lang"], sample.label["fields"]["document_type"]) == (language, kind)
        assert len(pdf_pages(sample.data)) == sample.label["page_count"]


def test_languages_have_the_same_lists():
    english_only = {"mdy", "dmy_en", "in_words", "company_number", "bank_plain", "till_due", "quality", "task"}
    english_only |= {"topic", "heading_word", "status", "virtue", "motto_verb", "aim", "doing", "id_tail", "premises"}
    optional = ("extra_", "about_", "detail_")
    required = (FOLDER / "en" / "generator.txt").read_text(encoding="utf-8").partition("from here on is optional")[0]
    needed = {key for key in re.findall(r"^(\w+) = ", required, re.MULTILINE) if not key.startswith(optional)}
    needed -= english_only
    for language in LANGUAGES:
        assert needed <= (word_lists("common") | word_lists(language)).keys(), language


def test_one_vendor_keeps_its_name_and_changes_its_values():
    labels = [generate(seed, vendor_seed=7, odd_captions=True).label for seed in range(6)]
    assert len({(label["layout"], str(label["fields"]["vendor_name"])) for label in labels}) == 1
    assert len({label["fields"]["total"] for label in labels}) == 6
    assert all(label["fields"][name] for label in labels for name in ("invoice_number", "po_number", "due_date"))


def test_long_tables_run_over_pages():
    sample = generate(3, rows=300)
    assert len(sample.label["fields"]["line_items"]) == 300
    assert len(pdf_pages(sample.data)) == sample.label["page_count"] > 4


@pytest.mark.parametrize("seed", range(5))
def test_a_scan_is_an_image_of_the_same_document(seed):
    scan = generate(seed, scan=True)
    assert scan.label["fields"] == generate(seed).label["fields"]
    assert scan.data == generate(seed, scan=True).data
    if scan.suffix == ".pdf":
        assert pdf_pages(scan.data) == [""] * scan.label["page_count"]
    else:
        assert Image.open(BytesIO(scan.data)).convert("L").getextrema()[0] < 100


@pytest.mark.parametrize("wrong", [{"language": "xx"}, {"kind": "poem"}, {"rows": 0}])
def test_wrong_arguments_are_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        generate(0, **wrong)


def test_a_sample_depends_only_on_seed_and_index(tmp_path):
    few = write_samples(tmp_path / "few", 3, seed=5, scan_share=0).read_text(encoding="utf-8").splitlines()
    more = write_samples(tmp_path / "more", 6, seed=5, scan_share=0, workers=2).read_text(encoding="utf-8")
    assert more.splitlines()[:3] == few
    for name in (json.loads(line)["file"] for line in few):
        assert (tmp_path / "few" / name).read_bytes() == (tmp_path / "more" / name).read_bytes()


def test_the_command_writes_a_folder(tmp_path):
    assert main(["synth", "-n", "2", "-o", str(tmp_path), "--scans", "0"]) == 0
    assert len(list(tmp_path.glob("*.pdf"))) == 2
    assert main(["synth", "-n", "2", "-o", str(tmp_path), "--scans", "15"]) == 2


def test_a_users_labels_are_never_overwritten(tmp_path):
    labels = tmp_path / "labels.jsonl"
    labels.write_text('{"file": "mine.pdf"}\n')
    assert main(["synth", "-n", "1", "-o", str(tmp_path)]) == 1
    assert labels.read_text() == '{"file": "mine.pdf"}\n'
