"""The training loss.

A field's candidates compete with each other and with "absent". Any candidate that prints the labelled value is right,
so the loss is the negative log of their summed probability.
"""

import autograd.numpy as traced
import numpy as np
from autograd.tracer import getval
from numpy.typing import NDArray

from billsift.labels.alignment import ACCEPTED, BEST
from billsift.labels.row_alignment import UNKNOWN
from billsift.model import heads
from billsift.model.heads import CHOICES, IMPOSSIBLE, Floats
from billsift.model.network import Sets
from billsift.training.batches import Batch

_BEST_SHARE = 0.25  # of a field's loss that asks for the label's first reading and exact span
_PAGE_SHARE = 0.3  # the weight of the loss of each page alone
_ROLE_SHARE = 0.4  # the weight of the roles' loss
_LEAST_EXPONENT = -40  # keeps exponentials from going subnormal


def _log_sums(logits: Floats, allowed: NDArray[np.bool_], sets: Sets) -> Floats:
    """For each set and column, the log of the summed exponentials of its allowed logits."""
    values = np.where(allowed, getval(logits), np.float32(IMPOSSIBLE))
    peaks = sets.reduce(np.maximum, values)
    counted = (allowed & (values - peaks[sets.ids] > _LEAST_EXPONENT)).astype(np.float32)
    members = (np.arange(len(peaks))[:, None] == sets.ids).astype(np.float32)
    sums = members @ (traced.exp((logits - peaks[sets.ids]) * counted) * counted)
    return peaks + traced.log(sums + np.float32(1e-12))


def _competition(logits: Floats, possible: NDArray[np.bool_], grades: NDArray[np.int8], sets: Sets) -> float:
    """The loss where the rows of a set compete in each column. A column with no right row is not labelled there."""
    log_total, loss = _log_sums(logits, possible, sets), 0.0
    for grade, share in ((ACCEPTED, 1 - _BEST_SHARE), (BEST, _BEST_SHARE)):
        right = possible & (grades >= grade)
        weights = sets.reduce(np.maximum, right.astype(np.float32)) * share
        loss = loss + traced.sum((log_total - _log_sums(logits, right, sets)) * weights)
    return loss


def _classification(logits: Floats, right: list[NDArray[np.bool_]]) -> float:
    """The loss of a choice that each invoice makes among classes."""
    grades = np.array(right, dtype=np.int8).T * np.int8(BEST)
    return _competition(traced.transpose(logits), np.ones(grades.shape, bool), grades, Sets(np.zeros(len(grades), int)))


def _choice_losses(batch: Batch, page_logits: Floats, candidate_logits: Floats, invoice_logits: Floats) -> float:
    targets, invoices = batch.targets, len(batch.targets)
    # The rows of each invoice: its candidates, then "absent", then "the sum of the taxes".
    rows = Sets(np.concatenate([batch.graph.invoices.ids, np.tile(np.arange(invoices), 2)]))
    is_tax = np.tile(np.array(CHOICES) == "tax", (invoices, 1))
    possible = np.vstack([batch.types[:, None] & heads.CHOICE_TYPES > 0, np.ones_like(is_tax), is_tax])
    summed = is_tax * np.array([[BEST * target.summed_tax] for target in targets], dtype=np.int8)
    grades = np.vstack([*(t.choices for t in targets), *(t.absent for t in targets), summed])
    logits = [candidate_logits, invoice_logits[:, heads.ABSENT], invoice_logits[:, heads.SUMMED_TAX, None] * is_tax]
    on_page = traced.concatenate([page_logits, np.zeros((2 * invoices, page_logits.shape[1]), np.float32)])
    page_loss = _competition(on_page, possible[:, heads.PAGE_COLUMNS], grades[:, heads.PAGE_COLUMNS], rows)
    return _competition(traced.concatenate(logits), possible, grades, rows) + _PAGE_SHARE * page_loss


def _role_loss(batch: Batch, logits: Floats) -> float:
    roles = np.concatenate([target.roles for target in batch.targets])
    # A long table counts little more than a short one.
    rows = np.array([max(np.count_nonzero(t.roles[:, 0] == 1), 3) for t in batch.targets], dtype=np.float32)
    weights = (roles != UNKNOWN) * (_ROLE_SHARE * np.sqrt(3 / rows))[batch.graph.invoices.ids, None]
    return traced.sum(
        traced.logaddexp(np.float32(0), logits * np.where(roles == 1, -1, 1).astype(np.float32)) * weights
    )


def measure_loss(batch: Batch, page_logits: Floats, candidate_logits: Floats, invoice_logits: Floats) -> float:
    """The mean loss of an invoice in the batch."""
    targets, fields = batch.targets, len(CHOICES)
    return (
        _choice_losses(batch, page_logits, candidate_logits[:, :fields], invoice_logits)
        + _role_loss(batch, candidate_logits[:, fields:])
        + _classification(invoice_logits[:, heads.DOCUMENT_TYPE], [target.document_types for target in targets])
        + _classification(invoice_logits[:, heads.PAYMENT_STATUS], [target.payment_statuses for target in targets])
    ) / len(targets)
