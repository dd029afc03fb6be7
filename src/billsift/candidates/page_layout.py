"""A page analysed once: its groups, tokens and candidates, and how they lie."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.candidates import Candidate, find_candidates
from billsift.candidates.tokens import line_tokens
from billsift.document import Page
from billsift.layout.groups import group_words
from billsift.layout.neighbours import NONE, Neighbours, find_neighbours, follow
from billsift.values.ocr_slips import mend

CandidateFinder = Callable[[int, str, Sequence[str], str], list[Candidate]]
_DIGIT = re.compile(r"\d")
GROUP_START = "^"
_TRUSTED_OCR_CONFIDENCE = 0.95  # a word below this is mended as an unsure one


class PageLayout:
    """A page's word groups, tokens and candidates, with the neighbours of each.

    Arrays over groups have one more entry, empty, so that they can be indexed by NONE.
    """

    def __init__(self, page: Page, find: CandidateFinder = find_candidates) -> None:
        self.page = page
        words = page.words
        if page.used_ocr:
            words = tuple(
                word._replace(text=mend(word.text, unsure=word.confidence < _TRUSTED_OCR_CONFIDENCE))
                if page.read_by_ocr(word)
                else word
                for word in words
            )
        self.groups = group_words(words, page.rules)
        self.text = "\n".join(group.text for group in self.groups)
        self._collect(find)
        self._relate()

    def _lines_beneath(self, boxes: NDArray[np.float64]) -> list[str]:
        """For each group, the text of the next line of the same paragraph, if any."""
        count = len(self.groups)
        later = np.minimum(np.arange(count)[:, None] + np.arange(1, 7), count - 1)
        left, top, right, bottom = boxes[:-1].T[:, :, None]
        lefts, tops, rights, bottoms = boxes.T[:, later]
        height, heights = bottom - top, bottoms - tops
        beneath = (tops > top + height / 2) & (lefts < right) & (left < rights)
        alike = beneath & (0.8 * height < heights) & (heights < 1.25 * height) & (tops - bottom < 0.6 * height)
        first = np.arange(count), beneath.argmax(axis=1)
        texts = [*(group.text for group in self.groups), ""]
        return [texts[index] for index in np.where(alike[first], later[first], NONE).tolist()]

    def _collect(self, find: CandidateFinder) -> None:
        """Find the tokens and candidates of each group, with their ranges and boxes."""
        self.tokens: list[str] = []
        self.candidates: list[Candidate] = []
        groups = self.groups
        group_boxes = np.array([*(group[:4] for group in groups), (0, 0, 0, 0)], dtype=np.float64)
        token_starts: list[int] = []
        group_edges = [0]
        # Most candidates are a whole group, and take its box and tokens. The others are parts.
        parts: list[int] = []
        part_ranges: list[int] = []
        part_edges: list[float] = []
        for index, (group, following) in enumerate(zip(groups, self._lines_beneath(group_boxes), strict=True)):
            text, first = group.text, group_edges[-1]
            tokens, starts = line_tokens(text)
            self.tokens += tokens
            token_starts += starts
            group_edges.append(first + len(tokens))
            for candidate in find(index, text, tokens, following):
                start, end = candidate.start, candidate.end
                if end - start != len(text):
                    parts.append(len(self.candidates))
                    part_ranges += first + (bisect_right(starts, start) or 1) - 1, first + bisect_left(starts, end)
                    part_edges += group.x_at(start), group.x_at(end)
                self.candidates.append(candidate)
        self.previous_tokens = [GROUP_START, *self.tokens]
        for edge in group_edges:
            self.previous_tokens[edge] = GROUP_START
        self.previous_tokens.pop()
        self.token_middles = self._middles(token_starts, group_edges)
        self.group_starts, self.group_ends = np.array([[*group_edges[:-1], 0], [*group_edges[1:], 0]])
        self.group_boxes = group_boxes.astype(np.float32)
        self.owners = np.array([candidate.group for candidate in self.candidates], dtype=np.intp)
        self.types = np.array([candidate.types for candidate in self.candidates], dtype=np.intp)
        self._parts = np.array(parts, dtype=np.intp)
        self.starts, self.ends = self.group_starts[self.owners], self.group_ends[self.owners]
        self.starts[self._parts], self.ends[self._parts] = part_ranges[::2], part_ranges[1::2]
        self.boxes = self.group_boxes[self.owners]
        self.boxes[self._parts, ::2] = np.array(part_edges).reshape(-1, 2)
        self.rows = np.array([*(group.row for group in groups), NONE])
        self.has_digit = np.array([*(_DIGIT.search(group.text) is not None for group in groups), False])
        self.words_before = np.cumsum([0, *map(str.isalpha, self.tokens)])
        self.has_words = self.words_before[self.group_ends] > self.words_before[self.group_starts]

    def _middles(self, token_starts: list[int], group_edges: list[int]) -> NDArray[np.float64]:
        """For each token, the middle of its word."""
        words = [word for group in self.groups for word in group.words]
        word_ends = np.cumsum([len(word.text) + 1 for word in words])
        group_offsets = np.cumsum([0, *(len(group.text) + 1 for group in self.groups)])[:-1]
        offsets = np.repeat(group_offsets, np.diff(group_edges)) + token_starts
        return np.array([word.left + word.right for word in words])[word_ends.searchsorted(offsets, "right")] / 2

    def _relate(self) -> None:
        """Find the neighbours, caption and heading of each candidate."""
        count, boxes = len(self.groups), self.group_boxes
        heights = boxes[:, 3] - boxes[:, 1]
        self.line_height = max(float(np.sort(heights)[(count + 1) // 2]), 1e-3)
        spans = np.concatenate([boxes[:-1], self.boxes[self._parts]])
        owners = np.concatenate([np.arange(count), self.owners[self._parts]])
        found = np.array(find_neighbours(spans, owners, boxes[:-1]))
        self.around_group = around = Neighbours(*np.column_stack([found[:, :count], np.full(4, NONE)]))
        of_candidates = found[:, self.owners]
        of_candidates[:, self._parts] = found[:, count:]
        self.around = Neighbours(*of_candidates)
        # The caption to the left, past other figures; the heading of a column; the first line of a block.
        self.left_caption = follow(around.left[:-1], self.has_words[:-1])[self.around.left]
        self.heading = follow(around.above[:-1], (self.has_words & ~self.has_digit)[:-1])[self.around.above]
        opens_block = (around.above == NONE) | (boxes[:, 1] - boxes[around.above, 3] > 0.9 * heights)
        self.block_top = follow(around.above[:-1], opens_block[:-1])[self.owners]
