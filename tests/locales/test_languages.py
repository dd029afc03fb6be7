"""The language folders, and the tables that are built from Babel."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from billsift.locales import COMMON, FOLDER, languages, load, words
from billsift.values.text import fold

FOLDED = (
    *("identifiers.order_shapes", "amounts.freight_shapes", "currency.captions"),
    *("names.legal_forms", "names.fillers", "pages.continued", "pages.attachment", "pages.letterhead"),
    *("tables.number", "tables.absent"),
)
FINNISH = """
[terms]
days = "paivaa"
[titles]
credit_note = "hyvityslasku"
[headings]
total = ["yhteensä"]
"""
FINLAND = """
[FI]
currency = "EUR"
words = "suomi"
[FI.generator]
language = "fi"
share = 1
locale = "fi_FI"
names = ["Suomi"]
symbols = ["€"]
numbers = [" ,"]
dates = "dmy"
tax_names = ["ALV"]
tax_rates = ["24"]
tax_id = "FI%#######"
tax_id_check = "fi.alv"
place = ["##### <city>"]
legal_forms = ["Oy"]
phone = ["09 ### ####"]
bban = "##############"
"""
USE_FINNISH = """
from billsift.lessons.layout_match import title_kinds
from billsift.synth import generate
from billsift.synth.content.vocabulary import word_lists
from billsift.tables.table_headings import LABEL_HEADINGS
from billsift.values.dates import find_dates
from billsift.values.terms import parse_terms

for text in ("5. marraskuuta 2025", "5 Mar 2025"):
    print(next(find_dates(text)).day_first)
print(parse_terms("14 p\\xe4iv\\xe4\\xe4").net_days, title_kinds()["hyvityslasku"])
print("yhteens\\xe4" in LABEL_HEADINGS["total"], word_lists("fi")["months"][0])
print(generate(1, language="fi").label["lang"])
"""


def keys_of(language):
    sections = load(f"{language}/words.toml").items()
    return {
        f"{name}.{key}" for name, keys in sections if name != "precedence" and "headings" not in name for key in keys
    }


def test_the_built_tables_are_up_to_date():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "build_locale_data.py"))
    for name, text in script["files"]().items():
        assert (FOLDER / name).read_text("utf-8") == text, "run scripts/build_locale_data.py"


@pytest.mark.parametrize("language", languages())
def test_a_language_has_only_keys_that_english_explains(language):
    assert keys_of(language) <= keys_of("en")


@pytest.mark.parametrize("language", [COMMON, *languages()])
def test_words_that_are_compared_with_folded_text_are_folded(language):
    keys = [*FOLDED, *(key for key in keys_of(language) if key.startswith(("terms.", "titles.")))]
    assert [word for key in keys for word in words(key, language) if word != fold(word)] == []


def test_a_language_is_added_with_three_data_files(tmp_path):
    package = tmp_path / "billsift"
    shutil.copytree(FOLDER.parent, package, ignore=shutil.ignore_patterns("*.onnx", "*.safetensors", "static"))
    folder = package / "locales" / "fi"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "words.toml").write_text(FINNISH, "utf-8")
    shutil.copy(FOLDER / "nl" / "generator.txt", folder)
    (folder.parent / "countries.toml").write_text(FINLAND, "utf-8")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", USE_FINNISH], env=environment, capture_output=True, text=True)
    assert run.stdout.split() == ["2025-11-05", "2025-03-05", "14", "credit_note", "True", "tammikuuta", "fi"], (
        run.stderr
    )
