"""A page analysed once: its groups, tokens and candidates, and how they lie."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable

import numpy as np

from billsift.document import Page
from billsift.features.candidates import Candidate, find_candidates
from billsift.features.tokens import word_tokens
from billsift.layout.groups import group_words
from billsift.layout.neighbours import NONE, Neighbours, find_neighbours, follow
from billsift.values.ocr_slips import mend

CandidateFinder = Callable[[int, str, list[str], bool, str], list[Candidate]]
_DIGIT = re.compile(r"\d")
GROUP_START = "^"
_SURE = 0.95


class Sheet:
    """Arrays over groups have one more entry, empty, so that they can be indexed by NONE."""

    def __init__(self, page: Page, find: CandidateFinder = find_candidates) -> None:
        self.page = page
        words = page.words
        if page.source == "ocr":
            words = tuple(word._replace(text=mend(word.text, unsure=word.confidence < _SURE)) for word in words)
        self.groups = group_words(words)
        self.text = "\n".join(group.text for group in self.groups)
        self._collect(find)
        self._relate()

    def _line_beneath(self, index: int) -> str:
        """The text of the next line of the same paragraph, if any."""
        left, top, right, bottom = self.groups[index][:4]
        height = bottom - top
        for other in self.groups[index + 1 : index + 7]:
            if other.top > top + height / 2 and other.left < right and left < other.right:
                alike = 0.8 * height < other.bottom - other.top < 1.25 * height
                return other.text if alike and other.top - bottom < 0.6 * height else ""
        return ""

    def _collect(self, find: CandidateFinder) -> None:
        self.tokens: list[str] = []
        self.previous_tokens: list[str] = []
        self.candidates: list[Candidate] = []
        token_middles: list[float] = []
        group_ranges, token_ranges, boxes, digits = [], [], [], []
        for index, group in enumerate(self.groups):
            tokens: list[str] = []
            starts: list[int] = []
            for word, offset in zip(group.words, group.offsets, strict=True):
                pieces, piece_starts = word_tokens(word.text)
                tokens += pieces
                for start in piece_starts:
                    starts.append(offset + start)
                    token_middles.append((word.left + word.right) / 2)
            first = len(self.tokens)
            self.tokens += tokens
            self.previous_tokens += [GROUP_START, *tokens][:-1]
            group_ranges.append((first, len(self.tokens)))
            digits.append(_DIGIT.search(group.text) is not None)
            for candidate in find(index, group.text, tokens, digits[-1], self._line_beneath(index)):
                self.candidates.append(candidate)
                if candidate.end - candidate.start == len(group.text):
                    token_ranges.append(group_ranges[-1])
                    boxes.append(group[:4])
                else:
                    inside = max(bisect_right(starts, candidate.start) - 1, 0), bisect_left(starts, candidate.end)
                    token_ranges.append((first + inside[0], first + inside[1]))
                    boxes.append(group.box_of(candidate.start, candidate.end))
        self.token_middles = np.array(token_middles)
        self.group_starts, self.group_ends = np.array([*group_ranges, (0, 0)]).T
        self.starts, self.ends = np.array(token_ranges, dtype=np.intp).reshape(-1, 2).T
        self.boxes = np.array(boxes, dtype=np.float32).reshape(-1, 4)
        self.owners = np.array([candidate.group for candidate in self.candidates], dtype=np.intp)
        self.types = np.array([candidate.types for candidate in self.candidates], dtype=np.intp)
        self.group_boxes = np.array([*(group[:4] for group in self.groups), (0, 0, 0, 0)], dtype=np.float32)
        self.rows = np.array([*(group.row for group in self.groups), NONE])
        self.has_digit = np.array([*digits, False])
        self.words_before = np.cumsum([0, *map(str.isalpha, self.tokens)])
        self.has_words = self.words_before[self.group_ends] > self.words_before[self.group_starts]

    def _relate(self) -> None:
        count, boxes = len(self.groups), self.group_boxes
        heights = boxes[:, 3] - boxes[:, 1]
        self.line_height = max(float(np.sort(heights)[(count + 1) // 2]), 1e-3)
        everything = np.concatenate([boxes[:-1], self.boxes])
        found = np.array(find_neighbours(everything, np.concatenate([np.arange(count), self.owners]), boxes[:-1]))
        self.around_group = around = Neighbours(*np.column_stack([found[:, :count], np.full(4, NONE)]))
        self.around = Neighbours(*found[:, count:])
        # The caption to the left, past other figures; the heading of a column; the first line of a block.
        self.left_caption = follow(around.left[:-1], self.has_words[:-1])[self.around.left]
        self.heading = follow(around.above[:-1], (self.has_words & ~self.has_digit)[:-1])[self.around.above]
        opens_block = (around.above == NONE) | (boxes[:, 1] - boxes[around.above, 3] > 0.9 * heights)
        self.block_top = follow(around.above[:-1], opens_block[:-1])[self.owners]
