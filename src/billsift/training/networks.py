"""Training a model from nothing, and adapting one to labelled invoices."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from tqdm import tqdm

from billsift.batch.pool import Pool
from billsift.errors import BillsiftError, UsageError
from billsift.labels.labels import Label
from billsift.model.network import Weights
from billsift.model.neural import NeuralModel
from billsift.model.vocabulary import Vocabulary
from billsift.options import Options
from billsift.training.batches import Batcher
from billsift.training.descent import BATCH_SIZE, descend, initial_weights
from billsift.training.examples import Example, build_example

MIN_LAYOUTS = 4  # that a text feature must occur in, to enter the vocabulary
VOCABULARY_SIZE = 36_000
FRESH_RATE = 3e-3  # the peak learning rate when training from nothing
ADAPTING_RATE = 7e-4
ADAPTING_EPOCHS = 6
MOST_ADAPTING_EXAMPLES = 20_000


def load_examples(labels: Sequence[Label], options: Options) -> list[Example | BillsiftError]:
    """For each label its example, or why there is none."""
    with Pool() as pool:
        results = pool.map(partial(build_example, options=options), labels)
        return list(tqdm(results, "reading", len(labels), unit="file", disable=None, leave=False))


def _shuffled(count: int, length: int, random: np.random.Generator) -> np.ndarray:
    return np.concatenate([random.permutation(count) for _ in range(-(-length // count))])[:length]


def _descend(start: Weights, batcher: Batcher, order: np.ndarray, rate: float, random: np.random.Generator) -> Weights:
    with tqdm(desc="training", total=-(-len(order) // BATCH_SIZE), unit="step", disable=None, leave=False) as bar:
        return descend(start, batcher, order.tolist(), rate, random, lambda _: bar.update())


def train_network(vocabulary: Vocabulary, examples: Sequence[Example], epochs: float, seed: int) -> Weights:
    random = np.random.default_rng(seed)
    start = initial_weights(len(vocabulary), examples[0].inputs, random)
    order = _shuffled(len(examples), int(epochs * len(examples)), random)
    return _descend(start, Batcher(vocabulary, examples), order, FRESH_RATE, random)


def adapt(base: NeuralModel, examples: Sequence[Example], replay: Sequence[Example] = ()) -> NeuralModel:
    """Continue training on `examples`, mixed one to one with `replay`, so that what they lack is not forgotten."""
    if examples[0].inputs != base.inputs:
        raise UsageError("this model was trained on other features than today's: adapt the shipped model instead")
    length = min(ADAPTING_EPOCHS * len(examples), MOST_ADAPTING_EXAMPLES)
    networks = []
    for seed, start in enumerate(base.networks):
        random = np.random.default_rng(seed)
        order = _shuffled(len(examples), length, random)
        replayed = [replay[index] for index in _shuffled(len(replay), length, random)] if replay else []
        if replayed:
            order = np.column_stack([order, len(examples) + np.arange(length)]).ravel()
        networks.append(_descend(start, Batcher(base.vocabulary, [*examples, *replayed]), order, ADAPTING_RATE, random))
    return replace(base, networks=networks, trained_on=base.trained_on | {example.digest for example in examples})
