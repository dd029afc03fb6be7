"""A model keeps its meaning when the fields change."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from bills import TOTALS, page, pdf

import billsift

PROGRAM = "import billsift, json, sys; print(json.dumps(billsift.extract(sys.argv[1]).to_dict()))"
BILL = pdf(page(totals=[TOTALS[0], ("Discount", "-10.00"), TOTALS[1], ("Total", "$98.00")]))


@pytest.fixture
def with_fields(tmp_path):
    """Extracts with a copy of the package whose lines of fields were changed."""

    def run(change):
        copy = tmp_path / "billsift"
        shutil.copytree(Path(billsift.__file__).parent, copy, ignore=shutil.ignore_patterns("*.onnx", "generated.*"))
        lines = (copy / "fields.py").read_text().splitlines()
        change(lines, next(n for n, line in enumerate(lines) if 'Field("subtotal"' in line))
        (copy / "fields.py").write_text("\n".join(lines))
        (tmp_path / "bill.pdf").write_bytes(BILL)
        output = subprocess.check_output([sys.executable, "-c", PROGRAM, "bill.pdf"], cwd=tmp_path)
        return {name: field["value"] for name, field in json.loads(output)["fields"].items()}

    return run


def usual():
    return {name: field["value"] for name, field in billsift.extract(BILL).to_dict()["fields"].items()}


def test_swapping_two_fields_changes_no_value(with_fields):
    values = with_fields(lambda lines, at: lines.insert(at, lines.pop(at + 1)))
    assert list(values) != list(usual()) and values == usual()
    assert (values["subtotal"], values["discount"]) == ("100.00", "10.00")


def test_a_new_field_needs_only_its_record(with_fields):
    record = '    Field("meter", "identifier", "Meter", "extra", "Invoice", 9),'
    assert with_fields(lambda lines, at: lines.insert(at, record)) == usual() | {"meter": None}
