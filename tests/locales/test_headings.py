"""Table headings, as they are gathered from the languages."""

from collections import Counter

import pytest

from billsift.fields import FIELDS
from billsift.tables.table_file import heading_key, read_table
from billsift.tables.table_headings import LABEL_HEADINGS, VENDOR_HEADINGS


def test_a_fields_own_name_is_a_heading():
    for field in FIELDS:
        assert heading_key(field) in map(heading_key, LABEL_HEADINGS[field])


@pytest.mark.parametrize("headings", [LABEL_HEADINGS, VENDOR_HEADINGS])
def test_no_heading_serves_two_columns(headings):
    uses = Counter(key for spellings in headings.values() for key in set(map(heading_key, spellings)))
    assert [key for key, count in uses.items() if count > 1] == []


@pytest.mark.parametrize(
    ("worse", "better"), [("Amount", "Bruttobetrag"), ("Total", "Grand total"), ("Valor", "Betrag")]
)
def test_the_clearer_heading_wins_whatever_its_language(tmp_path, worse, better):
    path = tmp_path / "labels.csv"
    path.write_text(f"file,{worse},{better}\na.pdf,1,2\n")
    assert read_table(path, LABEL_HEADINGS, key="file")[0].cells["total"] == "2"
