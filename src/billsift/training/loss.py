"""The training loss, and its gradient by the network's logits.

A field's candidates compete with each other and with "absent". Any candidate that prints the labelled value is right,
so the loss is the negative log of their summed probability.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from billsift.labels.alignment import ACCEPTED, BEST
from billsift.labels.row_alignment import UNKNOWN
from billsift.model import heads
from billsift.model.heads import CHOICES, IMPOSSIBLE, Floats, of_right_type
from billsift.model.network import Sets
from billsift.model.odds import sigmoid
from billsift.training.batches import Batch

_BEST_SHARE = 0.25  # of a field's loss that asks for the label's first reading and exact span
_PAGE_SHARE = 0.3  # the weight of the loss on pages scored alone
_ROLE_SHARE = 0.4  # the weight of the loss on roles
_TAX = CHOICES.index("tax")


class Loss(NamedTuple):
    value: float
    by_page_logits: Floats
    by_candidate_logits: Floats
    by_invoice_logits: Floats


def _softmax(logits: Floats, sets: Sets) -> tuple[Floats, Floats]:
    peak = sets.reduce(np.maximum, logits)
    weights = np.exp(np.maximum(logits - peak[sets.ids], -40))
    total = sets.reduce(np.add, weights)
    return weights / total[sets.ids], peak + np.log(total)


def _competition(logits: Floats, grades: NDArray[np.int8], sets: Sets) -> tuple[float, Floats]:
    """The softmax loss within each set, and its gradient.

    A column with no right answer in a set is not labelled there, and costs nothing.
    """
    everything, log_total = _softmax(logits, sets)
    loss, gradient = 0.0, np.zeros_like(logits)
    for grade, share in ((ACCEPTED, 1 - _BEST_SHARE), (BEST, _BEST_SHARE)):
        right, log_right = _softmax(np.where(grades >= grade, logits, np.float32(IMPOSSIBLE)), sets)
        weight = (log_right > IMPOSSIBLE / 2) * np.float32(share)
        loss += float(((log_total - log_right) * weight).sum())
        gradient += (everything - right) * weight[sets.ids]
    return loss, gradient


def measure_loss(batch: Batch, page_logits: Floats, candidate_logits: Floats, invoice_logits: Floats) -> Loss:
    targets, fields = batch.targets, len(CHOICES)
    candidates, invoices = len(candidate_logits), len(targets)
    # The possible answers of each invoice: its candidates, then "absent", then "the sum of the taxes".
    answers = Sets(np.concatenate([batch.graph.invoices.ids, np.tile(np.arange(invoices), 2)]))
    summed = np.full((invoices, fields), IMPOSSIBLE, dtype=candidate_logits.dtype)
    summed[:, _TAX] = invoice_logits[:, fields]
    choices = of_right_type(candidate_logits[:, :fields], batch.types, heads.CHOICE_TYPES)
    page_choices = of_right_type(page_logits, batch.types, heads.CHOICE_TYPES[heads.PAGE_COLUMNS])
    page_others = np.repeat(np.array([0, IMPOSSIBLE], dtype=np.float32), invoices)[:, None].repeat(
        page_logits.shape[1], 1
    )
    summed_grades = np.zeros((invoices, fields), dtype=np.int8)
    summed_grades[:, _TAX] = [BEST * target.summed_tax for target in targets]
    grades = np.vstack([*(t.choices for t in targets), *(t.absent for t in targets), summed_grades])
    choice_loss, by_choice = _competition(np.vstack([choices, invoice_logits[:, :fields], summed]), grades, answers)
    page_loss, by_page = _competition(np.vstack([page_choices, page_others]), grades[:, heads.PAGE_COLUMNS], answers)

    possible = np.array([target.document_types for target in targets], dtype=np.int8).T * np.int8(BEST)
    type_loss, by_type = _competition(invoice_logits[:, fields + 1 :].T, possible, Sets(np.zeros(len(possible), int)))

    roles, role_logits = np.concatenate([target.roles for target in targets]), candidate_logits[:, fields:]
    # A long table counts little more than a short one.
    rows = np.array([max(np.count_nonzero(target.roles[:, 0] == 1), 3) for target in targets], dtype=np.float32)
    weight = (roles != UNKNOWN) * (_ROLE_SHARE * np.sqrt(3 / rows))[batch.graph.invoices.ids, None]
    role_loss = float(((np.logaddexp(0, role_logits) - (roles == 1) * role_logits) * weight).sum())
    by_role = (sigmoid(role_logits) - (roles == 1)) * weight

    by_absent, by_summed = by_choice[candidates : candidates + invoices], by_choice[-invoices:, [_TAX]]
    return Loss(
        (choice_loss + _PAGE_SHARE * page_loss + type_loss + role_loss) / invoices,
        by_page[:candidates] * (_PAGE_SHARE / invoices),
        np.hstack([by_choice[:candidates], by_role]) / invoices,
        np.hstack([by_absent, by_summed, by_type.T]) / invoices,
    )
