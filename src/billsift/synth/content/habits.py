"""What a vendor does the same way on every document."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Habits:
    """Named draws. Each depends on the seed and its name alone, not on what was drawn before."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def fraction(self, name: str) -> float:
        digest = blake2b(f"{self.seed}:{name}".encode(), digest_size=6).digest()
        return int.from_bytes(digest) / 2**48

    def has(self, name: str, share: float) -> bool:
        return self.fraction(name) < share

    def between(self, name: str, low: float, high: float) -> float:
        return low + (high - low) * self.fraction(name)

    def pick(self, name: str, options: Sequence[T]) -> T:
        return options[int(self.fraction(name) * len(options))]

    def favour(self, name: str, options: Sequence[T]) -> T:
        """Pick from a list that names its commonest entries first."""
        return options[int(self.fraction(name) ** 1.7 * len(options))]

    def weigh(self, name: str, weights: Mapping[T, float]) -> T:
        left = self.fraction(name) * sum(weights.values())
        for option, weight in weights.items():
            left -= weight
            if left < 0:
                return option
        return next(iter(weights))

    def shuffled(self, name: str, options: Sequence[str]) -> list[str]:
        return sorted(options, key=lambda option: self.fraction(f"{name}:{option}"))

    def random(self, name: str) -> Random:
        return Random(f"{self.seed}:{name}")
