"""The three formats of payment codes."""

from datetime import date
from decimal import Decimal
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from qr import CZECH, GERMAN, SWISS, epc, spayd, swiss

from billsift.values.payment_codes import PaymentCode, parse_payment_code

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
amounts = st.decimals("0.01", "9999999.99", places=2)
names = st.text(st.characters(categories=("Lu", "Ll", "Nd"), include_characters="*:%/+&"), min_size=1, max_size=35)
references = st.from_regex(r"[1-9][0-9]{0,9}", fullmatch=True)


@seeded
@given(amounts, names, references, st.sampled_from(["\n", "\r\n"]))
def test_each_format_gives_back_what_was_put_in(amount, name, reference, newline):
    texts = {
        (GERMAN, "EUR"): epc(amount, GERMAN, name, reference).replace("\n", newline),
        (SWISS, "CHF"): swiss(amount, SWISS, name, reference).replace("\n", newline),
        (CZECH, "CZK"): spayd(amount, f"{CZECH}+GIBACZPX", f"RN:{quote(name, safe=':')}*X-VS:{reference}*"),
    }
    for (iban, currency), text in texts.items():
        assert parse_payment_code(text) == PaymentCode((iban,), amount, currency, reference, name)


@seeded
@given(st.sampled_from([epc(), swiss(information="//S1/11/250307/40/0:30"), spayd()]), st.data())
def test_a_damaged_code_gives_nothing_or_its_own_account(text, data):
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
    code = parse_payment_code(text[:start] + data.draw(st.text(max_size=8)) + text[end:])
    assert code is None or code.ibans[0] in (GERMAN, SWISS, CZECH)


@pytest.mark.parametrize("text", ["", "https://example.org/SPD*1.0", "BCD", "SPC\n0200", epc(iban=GERMAN[:-1] + "1")])
def test_other_codes_are_ignored(text):
    assert parse_payment_code(text) is None


@pytest.mark.parametrize("text", [epc(""), swiss(""), swiss("0.00"), f"SPD*1.0*ACC:{CZECH}"])
def test_an_amount_may_be_left_open(text):
    assert parse_payment_code(text).amount is None


def test_due_dates_discounts_and_other_accounts():
    bill = parse_payment_code(swiss(information=r"//S1/10/A\/11\/7/11/250307/40/2:10;0:30"))
    assert (bill.due_date, bill.discount_percents) == (date(2025, 4, 6), (Decimal(2),))
    czech = parse_payment_code(spayd(more=f"DT:20250321*ALT-ACC:{GERMAN}+COBADEFF"))
    assert (czech.due_date, czech.ibans) == (date(2025, 3, 21), (CZECH, GERMAN))
