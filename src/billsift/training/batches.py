"""Examples joined into the arrays of one training step."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from billsift.candidates.tokens import pair_feature, token_features
from billsift.features.bag import Links
from billsift.labels.alignment import BEST, Targets
from billsift.model.heads import CHOICES, Floats
from billsift.model.network import Graph
from billsift.model.vocabulary import UNKNOWN, Vocabulary
from billsift.training.examples import Example
from billsift.values.names import LEGAL_FORMS

# Shares hidden in each step, so that no one word or direction is relied on.
TOKEN_DROPOUT = 0.05
FEATURE_DROPOUT = 0.2
PAIR_DROPOUT = 0.3
RULE_DROPOUT = 0.05
# Real invoices hold words that training never saw, so some are swapped for others at random: rare words more often
# than common ones, and in some invoices all the words of the parties' names.
WORD_SWAP = 0.03
RARE_WORD_SWAP = 0.1
NAME_SWAP = 0.5
_RARE = 0.01  # the share of invoices that a word is in
_PARTIES = [CHOICES.index("vendor_name"), CHOICES.index("customer_name")]


def build_vocabulary(examples: Iterable[Example], min_layouts: int, size: int) -> Vocabulary:
    """The most widespread features among those seen in several layouts."""
    by_layout: dict[str, set[tuple[str, str]]] = {}
    for example in examples:
        by_layout.setdefault(example.layout, set()).update(zip(example.previous_tokens, example.tokens, strict=True))
    features: dict[str, list[str]] = {}
    counts: Counter[str] = Counter()
    for pairs in by_layout.values():
        tokens = {token for _, token in pairs}
        features |= {token: token_features(token) for token in tokens - features.keys()}
        counts.update({name for token in tokens for name in features[token]})
        counts.update(pair_feature(*pair) for pair in pairs)
    ranked = sorted((-count, name) for name, count in counts.items() if count >= min_layouts)
    return Vocabulary(sorted(name for _, name in ranked[:size]))


class Batch(NamedTuple):
    rows: NDArray[np.intp]  # of the embedding
    mixture: csr_array  # distinct tokens and pairs x rows
    placement: csr_array  # tokens x distinct tokens and pairs
    ranges: NDArray[np.int32]
    page_numbers: Floats
    invoice_numbers: Floats
    types: NDArray[np.intp]
    graph: Graph
    targets: list[Targets]


class Batcher:
    """Makes batches of examples, with words swapped and inputs dropped at random."""

    def __init__(self, vocabulary: Vocabulary, examples: Sequence[Example]) -> None:
        self.examples = examples
        ids: dict[str, int] = {}
        self._tokens = [np.array([ids.setdefault(t, len(ids)) for t in e.tokens], dtype=np.intp) for e in examples]
        self._pairs = [vocabulary.pairs(e.previous_tokens, e.tokens) + len(ids) for e in examples]
        self._distinct_tokens = len(ids)
        is_word = np.array([token.isalpha() and token not in LEGAL_FORMS for token in ids], dtype=bool)
        spread = np.bincount(np.concatenate([np.unique(tokens) for tokens in self._tokens]), minlength=len(ids))
        self._swap_rates = is_word * (WORD_SWAP + RARE_WORD_SWAP / (1 + spread / (_RARE * len(examples))))
        self._stand_ins = np.repeat(np.arange(len(ids)), is_word * np.sqrt(spread).astype(np.intp))
        rows, shares, starts = vocabulary.mixtures(ids)
        # Each pair is a mixture of its own row alone.
        every_row = np.arange(len(vocabulary))
        rows, shares = np.append(rows, every_row), np.append(shares, np.ones(len(every_row), dtype=np.float32))
        self._mixtures = csr_array((shares, rows, np.append(starts, starts[-1] + 1 + every_row)))
        self._mixtures.data[self._mixtures.indices == UNKNOWN] = 0
        self._mixtures.eliminate_zeros()

    def _with_swaps(self, index: int, random: np.random.Generator) -> NDArray[np.intp]:
        """Tokens x (token, pair). A word is swapped everywhere in its invoice, and its pairs become unknown."""
        example, tokens = self.examples[index], self._tokens[index]
        words, places = np.unique(tokens, return_inverse=True)
        rates = self._swap_rates[words]
        swapped = random.random(len(words)) < rates * 2 * random.random()
        if random.random() < NAME_SWAP:
            for start, end in example.ranges[(example.targets.choices[:, _PARTIES] == BEST).any(axis=1), 0].tolist():
                swapped[places[start:end]] = rates[places[start:end]] > 0
        if swapped.any():
            words[swapped] = random.choice(self._stand_ins, swapped.sum())
        broken = swapped[places] | np.roll(swapped[places], 1)
        return np.column_stack([words[places], np.where(broken, self._distinct_tokens + UNKNOWN, self._pairs[index])])

    def batch(self, chosen: Sequence[int], random: np.random.Generator) -> Batch:
        examples = [self.examples[index] for index in chosen]
        items = np.concatenate([self._with_swaps(index, random) for index in chosen])
        distinct, columns = np.unique(items.ravel(), return_inverse=True)
        kept = (random.random((len(items), 1)) > TOKEN_DROPOUT) & (
            random.random(items.shape) > np.array([0, PAIR_DROPOUT])
        )
        placement = csr_array((kept.astype(np.float32).ravel(), columns, np.arange(0, items.size + 1, 2)))
        mixture = self._mixtures[distinct]
        rows, row_columns = np.unique(mixture.indices, return_inverse=True)
        sizes = np.diff(mixture.indptr)
        kept = (random.random(mixture.nnz) > FEATURE_DROPOUT) | np.repeat(sizes == 1, sizes)
        mixture = csr_array((mixture.data * kept, row_columns, mixture.indptr), shape=(len(distinct), len(rows)))

        counts = [len(example.types) for example in examples]

        def joined(arrays: Iterable[NDArray[np.integer]], sizes: Sequence[int]) -> NDArray[np.intp]:
            offsets = np.cumsum([0, *sizes], dtype=np.int32)
            return np.concatenate([np.where(a < 0, a, a + offset) for a, offset in zip(arrays, offsets, strict=False)])

        ranges = joined((e.ranges for e in examples), [len(e.tokens) for e in examples]).astype(np.int32)
        ranges[random.random(ranges.shape[:2]) < RULE_DROPOUT] = 0
        *sets, previous, following = zip(*(example.links for example in examples), strict=True)
        numbered = (joined(ids, [numbers.max() + 1 for numbers in ids]) for ids in sets)
        links = Links._make([*numbered, joined(previous, counts), joined(following, counts)])
        return Batch(
            rows,
            mixture,
            placement,
            ranges,
            np.concatenate([example.page_numbers for example in examples], dtype=np.float32),
            np.concatenate([example.invoice_numbers for example in examples], dtype=np.float32),
            np.concatenate([example.types for example in examples]),
            Graph.of(links, np.repeat(np.arange(len(examples)), counts)),
            [example.targets for example in examples],
        )
