"""Amounts in a label table, as spreadsheets and people write them."""

import pytest

from billsift.errors import UsageError
from billsift.labels.label_table import table_records


def total(tmp_path, cell):
    path = tmp_path / "labels.csv"
    path.write_text(f"file;total\na.pdf;{cell}\n", "utf-8")
    return next(table_records(path, None))[1]["fields"]["total"]


@pytest.mark.parametrize("cell", ["1.23450E+03", "1,23450E+03", "KZT 1234.50", "RD$1,234.50", "1234.50 ₸"])
def test_an_amount_with_an_exponent_or_a_rare_currency_is_read(tmp_path, cell):
    assert total(tmp_path, cell) == "1234.50"


def test_an_exponent_that_hides_the_cents_is_refused(tmp_path):
    with pytest.raises(UsageError, match="rounded"):
        total(tmp_path, "1.23E+03")
