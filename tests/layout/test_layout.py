import numpy as np

from billsift.document import Word
from billsift.layout.groups import group_words
from billsift.layout.neighbours import NONE, find_neighbours, follow


def word(text, left, top):
    return Word(text, left, top, left + 5 * len(text), top + 10)


def test_groups_part_at_wide_gaps_and_come_in_reading_order():
    words = [word("9.00", 200, 30), word("Due", 0, 30), word("now", 18, 30), word("Invoice", 0, 0)]
    assert [(group.text, group.row) for group in group_words(words)] == [("Invoice", 0), ("Due now", 1), ("9.00", 1)]


def test_a_typewritten_date_holds_together():
    words = [word("March", 0, 0), word("29,", 40, 0), word("1995", 72, 0), word("12", 110, 0)]
    assert [group.text for group in group_words(words)] == ["March 29, 1995", "12"]


def test_neighbours_in_a_grid_larger_than_the_search_window():
    boxes = np.array([(100 * x, 12 * y, 100 * x + 40, 12 * y + 10) for y in range(200) for x in range(5)], np.float32)
    index = np.arange(len(boxes))
    found = find_neighbours(boxes, index, boxes)
    assert (found.left == np.where(index % 5, index - 1, NONE)).all()
    assert (found.right == np.where(index % 5 < 4, index + 1, NONE)).all()
    assert (found.above == np.where(index >= 5, index - 5, NONE)).all()
    assert (found.below == np.where(index < 995, index + 5, NONE)).all()
    assert (follow(found.above, index < 3)[:-1] == np.where(index % 5 < 3, index % 5, NONE)).all()
