import pytest
from study.paper_pages import page_of

from billsift.paper.features import rule_of, tokenise
from billsift.paper.terms import STOP_WORDS

PAGE = page_of(
    ("Invoices", 50, 20),
    ("The amount due", 300, 400),
    ("$1,234.50", 500, 400),
    ("Thanks", 520, 415),
    ("Shipped", 500, 700),
)


def words(features, rule):
    return {name.partition("=")[2] for name in features if rule_of(name) == rule}


def test_the_five_rules():
    amount = list(tokenise([PAGE], None).features())[2]
    assert words(amount, "hAlign") == {"amount", "due"}
    assert words(amount, "vAlign") == {"ship", "thank"}
    assert words(amount, "nearby") == {"thank"}
    assert words(amount, "pos") == {"5"}
    assert words(amount, "selfType") == {"MONEY"}


def test_a_neighbours_value_is_replaced_by_its_type():
    caption = list(tokenise([PAGE], None).features())[1]
    assert words(caption, "hAlign") == {"MONEY"}


@pytest.mark.parametrize(
    ("text", "types", "stems"),
    [
        ("Dated 7 March 2025", {"DATE"}, {"date"}),
        ("Total: 1.234,50", {"MONEY"}, {"total"}),
        ("$ 40", {"MONEY"}, set()),
        ("Invoice # 10442", {"NUMBER"}, {"invoic", "#"}),
        ("Call (415) 555-0132", {"TELE"}, {"call"}),
        ("Tel +49 30 1234567", {"TELE"}, {"tel"}),
        ("Write to jo1@example.com", {"EMAIL"}, {"write"}),
        ("VAT 19.00 %", {"NUMBER"}, {"vat", "%"}),
        ("Kind regards", {"TEXT"}, set()),
    ],
)
def test_types_and_the_caption_in_a_values_own_group(text, types, stems):
    [features] = tokenise([page_of((text, 50, 20))], None).features()
    assert (words(features, "selfType"), words(features, "hAlign")) == (types, stems)


def test_the_stop_list_is_nltks():
    assert len(STOP_WORDS) == 153
    assert {"the", "no", "ourselves"} <= STOP_WORDS
    assert STOP_WORDS.isdisjoint({"due", "amount", "bill"})


def test_pages_do_not_see_each_other():
    tokens = tokenise([page_of(("Total", 50, 20)), page_of(), page_of(("9.00", 200, 20), number=3)], None)
    assert list(tokens.features())[1] == ["pos=0", "selfType=MONEY"]
    assert tokenise([page_of()], None) is None
