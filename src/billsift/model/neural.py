"""The default model: networks over one vocabulary, whose logits are averaged."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from billsift.candidates.invoice_context import InvoiceContext
from billsift.features.bag import InvoiceBag, Numbers, PageBag
from billsift.features.context import RULES
from billsift.model import heads
from billsift.model.calibration import Calibration
from billsift.model.container import Arrays
from billsift.model.heads import Floats, Scores, of_right_type
from billsift.model.hidden_states import HiddenStates, Joined
from billsift.model.network import Graph, Network, PageInputs, Weights
from billsift.model.outputs import FORMAT_1_OUTPUTS, OUTPUTS, rearranged
from billsift.model.vocabulary import Vocabulary

_MOST_REMEMBERED_TOKENS = 30_000
_CANDIDATES_AT_ONCE = 1024
# The networks are surer than they should be on layouts that they have not seen.
TEMPERATURE = 1.5


class Inputs(NamedTuple):
    """The features that a model was trained on, by name, so that it still loads when others are added."""

    rules: tuple[str, ...]
    page_numbers: tuple[str, ...]
    invoice_numbers: tuple[str, ...]
    sets: tuple[str, ...] = ("value", "row", "column")  # files of format 1 name none, and have these


class PageScores(NamedTuple):
    hidden: HiddenStates
    logits: Floats  # candidates x PAGE_CHOICES, where 0 is as likely as absent


def _select(numbers: Numbers, names: tuple[str, ...]) -> Floats:
    return numbers.values if numbers.names == names else numbers.values[:, [numbers.names.index(n) for n in names]]


def _parts(count: int) -> list[slice]:
    return [slice(start, min(start + _CANDIDATES_AT_ONCE, count)) for start in range(0, count, _CANDIDATES_AT_ONCE)]


def _small(weights: Weights) -> Arrays:
    """The weights in half precision. The embedding, which is most of them, is in bytes, with a step for each row."""
    embedding = weights["embedding"].astype(np.float32)
    steps = np.exp2(np.ceil(np.log2(np.maximum(np.abs(embedding).max(axis=1, keepdims=True) / 127, 2.0**-20))))
    arrays: Arrays = {name: array.astype(np.float16) for name, array in (weights | {"embedding_steps": steps}).items()}
    return arrays | {"embedding": np.round(embedding / steps).astype(np.int8)}


@dataclass
class NeuralModel:
    vocabulary: Vocabulary
    inputs: Inputs
    networks: list[Weights]
    calibration: Calibration = field(default_factory=Calibration)
    trained_on: frozenset[str] = frozenset()  # the start of the SHA-256 of each real file
    _token_vectors: dict[str, bytes] = field(default_factory=dict, init=False, repr=False)

    def pack(self) -> tuple[Arrays, dict[str, Any]]:
        """The arrays and header of its file, which name its inputs, layers and outputs."""
        arrays = {
            f"{index}.{name}": array
            for index, weights in enumerate(self.networks)
            for name, array in _small(weights).items()
        }
        return arrays, {
            "scorer": "neural",
            "networks": len(self.networks),
            "vocabulary": "\n".join(self.vocabulary.names),
            "inputs": self.inputs._asdict(),
            "outputs": OUTPUTS,
            "calibration": dict(self.calibration.weights),
            "choices": {name: dict(weights) for name, weights in self.calibration.choices.items()},
            "trained_on": sorted(self.trained_on),
        }

    @classmethod
    def unpack(cls, arrays: Arrays, header: dict[str, Any]) -> "NeuralModel":
        networks: list[Arrays] = [{} for _ in range(header["networks"])]
        for key, array in arrays.items():
            index, name = key.split(".")
            networks[int(index)][name] = array.astype(np.float32)
        for weights in networks:
            if "embedding_steps" in weights:
                weights["embedding"] *= weights.pop("embedding_steps")
        outputs = FORMAT_1_OUTPUTS if header["version"] == 1 else header["outputs"]
        choices = header["choices"] if "choices" in header else {"vendor_name": header["vendor_weights"]}
        return cls(
            Vocabulary(header["vocabulary"].split("\n")),
            Inputs(**{part: tuple(names) for part, names in header["inputs"].items()}),
            [rearranged(weights, outputs) for weights in networks],
            Calibration(header["calibration"], choices),
            frozenset(header["trained_on"]),
        )

    @cached_property
    def _rule_columns(self) -> list[int]:
        return [list(RULES).index(rule) for rule in self.inputs.rules]

    def _embedded(self, rows: np.ndarray) -> Floats:
        parts = [weights["embedding"].take(rows, axis=0) for weights in self.networks]
        return np.concatenate(parts, axis=1, dtype=np.float32)

    def embed(self, bag: PageBag) -> Floats:
        """Tokens x the dimensions of all networks."""
        if len(self._token_vectors) > _MOST_REMEMBERED_TOKENS:
            self._token_vectors = {}
        known = self._token_vectors
        if new := list(set(bag.tokens).difference(known)):
            rows, shares, starts = self.vocabulary.mixtures(new)
            mixed = np.add.reduceat(self._embedded(rows) * shares[:, None], starts[:-1])
            known.update(zip(new, map(np.ndarray.tobytes, mixed), strict=True))
        vectors = self._embedded(self.vocabulary.pairs(bag.previous_tokens, bag.tokens))
        # Joining bytes is several times quicker than joining small arrays.
        vectors += np.frombuffer(b"".join(map(known.__getitem__, bag.tokens)), np.float32).reshape(vectors.shape)
        return vectors

    def score_page(self, bag: PageBag) -> PageScores:
        ranges, numbers = bag.ranges[:, self._rule_columns], _select(bag.numbers, self.inputs.page_numbers)
        embedded, parts = np.split(self.embed(bag), len(self.networks), axis=1), _parts(len(ranges))
        passes = [
            Network(weights).page_pass(PageInputs(tokens, ranges, numbers, bag.surroundings), parts)
            for weights, tokens in zip(self.networks, embedded, strict=True)
        ]
        hidden, logits = map(list, zip(*passes, strict=True))
        wanted = heads.CHOICE_TYPES[heads.PAGE_COLUMNS]
        return PageScores(hidden, of_right_type(np.mean(logits, axis=0), bag.types, wanted))

    def score(self, context: InvoiceContext, pages: Sequence[PageScores], bag: InvoiceBag) -> Scores:
        graph = Graph.of(bag.links, self.inputs.sets, np.zeros(len(context.types), dtype=np.intp))
        numbers = _select(bag.numbers, self.inputs.invoice_numbers)
        parts = _parts(len(numbers))
        count, networks = len(heads.CHOICES), len(self.networks)
        # Filled and changed in place, since a long invoice has half a million candidates. The last row is "absent".
        choices = np.empty((networks, len(numbers) + 1, count), np.float32)
        roles = np.empty((networks, len(numbers), len(heads.ROLES)), np.float32)
        invoice = np.empty((networks, heads.PAYMENT_STATUS.stop), np.float32)
        for index, weights in enumerate(self.networks):
            hidden = Joined(page.hidden[index] for page in pages)
            of_candidates, invoice[index] = Network(weights).invoice_pass(hidden, numbers, graph, parts)
            choices[index, :-1], roles[index] = of_candidates[:, :count], of_candidates[:, count:]
            del of_candidates
        choices[:, -1] = invoice[:, :count]
        choices /= TEMPERATURE
        mean, outputs = choices.mean(axis=0), invoice.mean(axis=0) / TEMPERATURE
        choices -= mean
        return Scores(
            of_right_type(mean[:-1], context.types, heads.CHOICE_TYPES),
            of_right_type(roles.mean(axis=0), context.types, heads.ROLE_TYPES),
            outputs[heads.ABSENT],
            float(outputs[heads.SUMMED_TAX]),
            outputs[heads.DOCUMENT_TYPE],
            outputs[heads.PAYMENT_STATUS],
            choices,
        )
