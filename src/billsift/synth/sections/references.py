"""The numbers, dates and terms at the head of a document, among those that merely look like them."""

from datetime import timedelta
from textwrap import fill

from billsift.synth.draft import Draft
from billsift.synth.sections.pairs import Pair

# List of captions: the share of vendors that print one, and its value.
_DISTRACTORS = {
    "customer_no": (0.42, None),
    "our_order": (0.24, None),
    "own_order": (0.09, None),
    "other_id": (0.3, None),
    "other_id 2": (0.12, None),
    "other_id 3": (0.05, None),
    "order_date": (0.13, "{past}"),
    "other_date": (0.27, "{recent}"),
    "other_date 2": (0.06, "{past}"),
    "later_date": (0.05, "{future}"),
    "period_of": (0.13, "{period_value}"),
    "contact": (0.22, "{contact_value}"),
    "ship_via": (0.1, "{carrier}"),
    "delivery_terms": (0.08, "{incoterm}"),
    "method_of": (0.13, "{method}"),
    "project": (0.1, "{project_value}"),
    "currency_of": (0.07, "{cur}"),
    "customer_tax": (0.05, "{customer_tax_id}"),
    "tax_id_of": (0.07, "{tax_id}"),
    "customer_of": (0.04, "{customer}"),
    "id_head": (0.16, None),
    "id_head 2": (0.08, None),
    "id_head 3": (0.04, None),
    "later_date 3": (0.04, "{future}"),
    "long_id": (0.04, "{long_value}"),
    "noise_word": (0.1, "{noise_value}"),
    "noise_word 2": (0.04, "{noise_value}"),
}
# The distractors that a trade prints twice as often.
_BY_TRADE = {
    "goods": ("our_order", "ship_via", "delivery_terms", "order_date"),
    "utility": ("customer_no", "period_of"),
}
# For a draft with odd captions: each reference's list of captions, and its value.
_ODD = {
    "number": ("odd_id", "{number}"),
    "date_of": ("odd_date", "{date}"),
    "due_of": ("odd_due", "{due}"),
    "po_of": ("odd_po", "{po}"),
}


class References:
    """Decides where each reference goes. `main` and `rest` are two groups of pairs for the heading."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        habits = draft.habits
        owing = draft.kind == "invoice" or draft.subject in ("quote", "order", "confirmation")
        numbers = {
            "pair": 72,
            "title": 17,
            "under title": 5,
            "with date": 2,
            "loose": 0.5 + 7 * draft.typed,
            "corner": 0.4 + 14 * draft.typed,
            "none": 2 + 10 * draft.typed,
        }
        self.number_in = "pair" if draft.odd else habits.weigh("number in", numbers)
        dates = {"pair": 84, "line": 8 + 25 * draft.typed, "title": 40 * (self.number_in == "title"), "none": 0.7}
        self.date_in = "pair" if draft.odd else habits.weigh("date in", dates)
        if self.number_in == "with date":
            self.date_in = "number"
        terms = {"pair": 26, "sentence": 21, "closing pair": 8, "both": 3, "none": 42}
        self.terms_in = habits.weigh("terms in", terms) if owing else "none"
        dues = {"pair": 42, "sentence": 9, "closing pair": 4, "both": 5, "none": 40 + 150 * draft.typed}
        self.due_in = habits.weigh("due in", dues) if draft.kind == "invoice" else "none"
        orders = {"pair": 27, "vague": 5, "sentence": 4, "item": 2, "empty": 9, "none": 53}
        self.po_in = habits.weigh("po in", orders)
        if draft.odd and owing:
            self.due_in = self.po_in = "pair"
        self._place_unusually()
        self._blank_share = 0.65 if habits.has("mostly blank form", 0.12) else 0.04
        self.main: list[Pair] = []
        self.rest: list[Pair] = []
        self._collect()

    def _place_unusually(self) -> None:
        """Move references to the places that only some documents have."""
        draft = self.draft
        if draft.status and not draft.odd:
            # No sentence asks for a payment that is not wanted.
            unsaid = {"sentence": "none", "both": "pair"}
            self.terms_in = unsaid.get(self.terms_in, self.terms_in)
            self.due_in = unsaid.get(self.due_in, self.due_in)
        if draft.has_payment_block and draft.habits.has("dates in payment block", 0.55):
            self.due_in = "payment block"
            if self.date_in == "pair" and draft.habits.has("issued in payment block", 0.7):
                self.date_in = "payment block"
        elif draft.kind == "invoice" and not draft.status and draft.terms_kind == "discount":
            self.due_in = "discount table" if draft.does("discount_table", 0.25) else self.due_in
        if self.date_in in ("pair", "line") and draft.does("closing_date", 0.3 if draft.trade == "medical" else 0.025):
            self.date_in = "end"
        if self.po_in == "pair" and draft.does("two_numbers", 0.08):
            self.po_in = "shared cell"
        if self.number_in == "pair" and draft.kind == "invoice" and draft.does("only_account", 0.025):
            self.number_in = "none"

    def _keys(self) -> tuple[list[str], list[str]]:
        draft, habits = self.draft, self.draft.habits
        main = ["number"] * (self.number_in in ("pair", "with date")) + ["date_of"] * (self.date_in == "pair")
        if habits.has("date first", 0.3):
            main.reverse()
        near = ["terms_of"] * (self.terms_in in ("pair", "both"))
        if not (near and draft.does("terms_to_date", 0.1)):
            near += ["due_of"] * (self.due_in in ("pair", "both"))
        if habits.has("due first", 0.35):
            near.reverse()
        rest = ["po_of"] * (self.po_in in ("pair", "vague", "empty"))
        rest += ["two_numbers"] * (self.po_in == "shared cell")
        main += ["only_account"] * (self.number_in == "none" and draft.does("only_account", 0.7))
        born = 0.6 if draft.trade == "medical" or self.date_in == "end" else 0.01
        main += ["birth_date"] * draft.does("birth_date", born)
        density = habits.weigh("density", {0.25: 25, 0.8: 35, 1.3: 28, 2.1: 12})
        for key, (share, _) in _DISTRACTORS.items():
            if habits.has(f"prints {key}", share * density * (2 if key in _BY_TRADE.get(draft.trade, ()) else 1)):
                rest.append(key)
        foreign = draft.spelling.currency != draft.country.currency
        if foreign and "currency_of" not in rest and draft.varies("currency field", 0.3):
            rest.append("currency_of")
        if self.po_in == "vague" and "own_order" in rest:
            rest.remove("own_order")
        local = (f"extra_{draft.trade}", "extra_local")
        rest += [
            f"{key} {n}"
            for key in local
            for n in range(3)
            if key in draft.words and habits.has(f"prints {key} {n}", 0.3 * density)
        ]
        if habits.has("order strip", 0.12 if draft.country.language == "en" else 0.03):
            rest += [key for key in ("contact", "ship_via", "delivery_terms", "other_date") if key not in rest]
        if draft.kind == "credit_note" and habits.has("names original", 0.75):
            rest.append("original")
        if draft.kind == "other" and habits.has("validity", 0.6):
            rest.append("later_date 2")
        if draft.kind == "invoice":
            near += ["to_pay"] * habits.has("amount at top", 0.09)
            rest += ["terms_empty"] * (self.terms_in == "none" and habits.has("empty terms", 0.1))
            rest += ["due_empty"] * (self.due_in == "none" and habits.has("empty due", 0.04))
        rest = habits.shuffled("order", rest)
        if habits.has("terms among the rest", 0.4):
            return main, habits.shuffled("order", rest + near)
        moved = int(habits.between("moved up", 0, 2.4))
        return main + rest[:moved] + near, rest[moved:]

    def _collect(self) -> None:
        habits = self.draft.habits
        main, rest = self._keys()
        if habits.has("any order", 0.15):
            main = habits.shuffled("order", main)
        seen = set()
        for keys, pairs in ((main, self.main), (rest, self.rest)):
            for key in keys:
                for caption, value in self._templates(key):
                    if caption.lower() in seen and key.split()[0] in _DISTRACTORS:
                        continue
                    seen.add(caption.lower())
                    text = self.draft.say(value)
                    if key == "terms_of" and len(text) > 14 and habits.has("wrapped terms", 0.2):
                        text = fill(text, max(12, len(text) * 2 // 3), break_long_words=False, break_on_hyphens=False)
                    elif value in ("{date}", "{due}") and self.draft.varies("wrapped dates", 0.07):
                        text = "\n".join(text.rsplit(" ", 1))
                    pairs.append((self.draft.styled(caption, key), text))

    def _templates(self, key: str) -> list[Pair]:
        draft, habits = self.draft, self.draft.habits
        base = key.split()[0]
        if draft.odd and key in _ODD:
            return [(habits.pick(key, draft.words[_ODD[key][0]]), _ODD[key][1])]
        if key == "number":
            if self.number_in == "with date":
                return [
                    (draft.choose("number_and_date"), "{number}" + habits.pick("slash", [" / ", " / ", "/"]) + "{date}")
                ]
            as_invoice = draft.title_key == "title_invoice" or (draft.variant and habits.has("usual captions", 0.65))
            caption = draft.choose("number_of" if as_invoice else "any_number")
            return [(caption, "#{number}" if "#" not in caption and habits.has("hash", 0.06) else "{number}")]
        if key == "date_of":
            value = "{date} {time}" if habits.has("timed", 0.04) else "{date}"
            return [(draft.choose("date_of" if draft.kind == "invoice" else "any_date"), value)]
        if key == "two_numbers":
            caption, _, value = draft.choose(key).partition("~")
            return [(caption, value)]
        if key == "only_account":
            return [(draft.choose(key), draft.identifier("id_shape", key))]
        if key == "birth_date":
            return [(draft.choose(key), draft.spelling.day(draft.date - timedelta(draft.rng.randint(900, 30000))))]
        if key == "terms_of" and self.due_in != "none" and draft.does("terms_to_date", 0.1):
            return [(draft.choose(key), draft.choose("terms_to_date"))]
        if key == "customer_no" and draft.varies("account like a currency", 0.08):
            return [(draft.choose(key, key), "{currency_like_code}")]
        if key == "po_of":
            return self._order()
        if key == "to_pay":
            if habits.has("total at top", 0.35) and not draft.ledger.withheld:
                return [(draft.choose("total_of", "top"), "{total}")]
            return [(draft.choose("balance"), "{to_pay}")]
        simple = {"terms_of": draft.choose("terms_value"), "due_of": "{due}", "original": "{other_number}"}
        if key == "terms_of" and self.due_in == "none" and draft.terms_kind == "now" and habits.has("due words", 0.25):
            return [(draft.choose("due_of"), "{terms}")]
        if base == "id_head":
            tail = habits.pick(f"{key} tail", draft.words["id_tail" if "id_tail" in draft.words else "number_sign"])
            shapes = habits.pick(f"{key} shapes", ["po_shape", "number_shape", "id_shape"])
            return [(f"{habits.pick(key, draft.words[base])} {tail}", draft.identifier(shapes, key))]
        if key in simple:
            return [(draft.choose(key), simple[key])]
        if key == "terms_empty":
            return [(draft.choose("terms_of"), habits.pick("no terms", ["", "", "{method}"]))]
        if key == "due_empty":
            return [(draft.choose("due_of"), "")]
        if base.startswith("extra_"):
            caption, _, value = habits.pick(key, draft.words[base]).partition("~")
            return [(caption, value)]
        template = _DISTRACTORS.get(key, _DISTRACTORS[base])[1] or draft.identifier("id_shape", key)
        return [(draft.choose(base, key), "" if habits.has(f"empty {key}", self._blank_share) else template)]

    def _order(self) -> list[Pair]:
        draft = self.draft
        if self.po_in == "empty":
            return [(draft.choose("po_of"), draft.habits.pick("no po", ["", "", "", "-", "{no_po}"]))]
        if self.po_in == "vague":
            draft.record("po_number", None)
            return [(draft.choose("po_vague"), "{po}")]
        if draft.habits.has("po with date", 0.07):
            return [(draft.choose("po_of"), "{po} {of_date} {past}")]
        dated = [(draft.choose("order_date", "po"), "{past}")] * draft.habits.has("po date", 0.12)
        return [(draft.choose("po_of"), "{po}"), *dated]
