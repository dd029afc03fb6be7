"""Why a value was chosen: how far its score falls when each bag of words around it is hidden."""

from billsift.extraction.analysis import Analysis
from billsift.features.bag import invoice_bag, page_bag
from billsift.features.context import RULES
from billsift.model.heads import CHOICES
from billsift.model.neural import NeuralModel

_MOST_REASONS = 4
_LEAST_WEIGHT = 0.2  # in log odds


def strongest_context(model: NeuralModel, analysis: Analysis) -> dict[str, list[tuple[str, float]]]:
    """For each field that has a value, features such as `caption: total due` with their weight in log odds."""
    context = analysis.context
    bags, whole = [page_bag(layout) for layout in context.layouts], invoice_bag(context)
    pages = [model.score_page(bag) for bag in bags]
    unhidden = model.score(context, pages, whole).choices
    result = {}
    for column, field in enumerate(CHOICES):
        chosen = analysis.decoded[field][0]
        if chosen.value is None or not chosen.places or chosen.derived:
            continue
        index = chosen.places[0]
        page = int(context.page_of[index])
        bag, on_page = bags[page], index - int(context.page_of.searchsorted(page))
        # Rules that hold the same words are hidden together, or each would stand in for the other.
        by_words: dict[tuple[int, int], list[int]] = {}
        for rule, (start, end) in enumerate(bag.ranges[on_page].tolist()):
            if start < end:
                by_words.setdefault((start, end), []).append(rule)
        weights = []
        for (start, end), rules in by_words.items():
            ranges = bag.ranges.copy()
            ranges[on_page, rules] = 0
            hidden = [*pages[:page], model.score_page(bag._replace(ranges=ranges)), *pages[page + 1 :]]
            fall = float(unhidden[index, column] - model.score(context, hidden, whole).choices[index, column])
            words = " ".join(bag.tokens[start:end][:8]) + (" ..." if end - start > 8 else "")
            weights.append((f"{list(RULES)[rules[0]]}: {words}", fall))
        weights.sort(key=lambda weight: -weight[1])
        result[field] = [weight for weight in weights[:_MOST_REASONS] if weight[1] >= _LEAST_WEIGHT]
    return result
