"""Back-propagation through `model.network`."""

import numpy as np
from scipy.sparse import csr_array

from billsift.model.heads import Floats
from billsift.model.network import MESSAGES, Graph, InvoicePass, PagePass, Sets, Weights, invoice_pass, page_pass
from billsift.training.batches import Batch
from billsift.training.loss import measure_loss

HIDDEN_DROPOUT = 0.15
_NEGLIGIBLE = 1e-9  # smaller gradients would underflow into slow subnormal arithmetic


class _Backward:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.gradients: Weights = {}

    def dense(self, name: str, inputs: Floats, by_output: Floats, wanted: int | None = None) -> Floats:
        """Notes the layer's gradients, and returns the gradient by its first `wanted` inputs."""
        self.gradients[name] = inputs.T @ by_output
        self.gradients[f"{name}_bias"] = by_output.sum(axis=0)
        return by_output @ self.weights[name][:wanted].T

    def invoice(self, forward: InvoicePass, graph: Graph, by_candidate: Floats, by_invoice: Floats) -> Floats:
        invoices = graph.invoices.ids
        by_state = self.dense("output", forward.state, by_candidate)
        by_summary = self.dense("invoice_output", forward.summary, by_invoice)
        by_state += by_summary[invoices] * (forward.state == forward.summary[invoices])
        adders = [_adder(sets) for sets in graph.sets]
        for number, (state, message, heard, update) in reversed(list(enumerate(forward.rounds))):
            by_heard = self.dense(f"update{number}", heard, by_state * (update > 0))
            cuts = state.shape[1] + message.shape[1] * np.arange(MESSAGES)
            by_own, *by_pooled, by_previous, by_following = np.split(by_heard, cuts, axis=1)
            by_message = by_previous[graph.following] * (graph.following >= 0)[:, None]
            by_message += by_following[graph.previous] * (graph.previous >= 0)[:, None]
            pools = np.split(heard, cuts, axis=1)[1:-2]
            for sets, adder, pooled, by_pool in zip(graph.sets, adders, pools, by_pooled, strict=True):
                by_message += (adder @ by_pool)[sets.ids] * (message == pooled)
            by_state += by_own
            by_state += self.dense(f"message{number}", state, by_message * (message > 0))
        return self.dense(
            "invoice", forward.inputs, by_state * (forward.rounds[0].state > 0), len(self.weights["page_bias"])
        )

    def page(self, forward: PagePass, batch: Batch, by_hidden: Floats, by_logits: Floats) -> None:
        by_hidden += self.dense("page_output", forward.hidden, by_logits)
        bags, gates, scales = forward.bags, forward.gates, forward.scales
        by_bags = self.dense("page", forward.inputs, by_hidden * (forward.hidden > 0), bags[0].size).reshape(bags.shape)
        by_gates = np.einsum("crd,crd->cr", by_bags, bags) * scales * gates * (2 - gates)
        self.dense("gate", batch.page_numbers, by_gates, 0)
        signed = (gates * scales)[..., None] * np.array([1, -1], dtype=gates.dtype)
        edges = csr_array(
            (signed.ravel(), batch.ranges.ravel(), np.arange(0, batch.ranges.size + 1, 2, dtype=np.int32)),
            shape=(gates.size, batch.placement.shape[0] + 1),
        )
        by_tokens = np.cumsum(edges.T @ by_bags.reshape(gates.size, -1), axis=0)[:-1]
        self.gradients["embedding"] = batch.mixture.T @ (batch.placement.T @ by_tokens)


def _adder(sets: Sets) -> csr_array:
    return csr_array((np.ones(len(sets.ids), dtype=np.float32), sets.order, np.append(sets.starts, len(sets.ids))))


def loss_and_gradients(weights: Weights, batch: Batch, random: np.random.Generator) -> tuple[float, Weights]:
    """One batch's loss, and its gradient by each weight. The gradient of the embedding covers only `batch.rows`."""
    tokens = batch.placement @ (batch.mixture @ weights["embedding"][batch.rows])
    page = page_pass(weights, tokens, batch.ranges, batch.page_numbers)
    kept = random.integers(0, 256, page.hidden.shape, dtype=np.uint8) >= 256 * HIDDEN_DROPOUT
    dropout = kept * np.float32(1 / (1 - HIDDEN_DROPOUT))
    invoice = invoice_pass(weights, page.hidden * dropout, batch.invoice_numbers, batch.graph)
    loss = measure_loss(batch, page.logits, invoice.candidate_logits, invoice.invoice_logits)
    by_page, by_candidate, by_invoice = (part * (np.abs(part) > _NEGLIGIBLE) for part in loss[1:])
    backward = _Backward(weights)
    by_hidden = backward.invoice(invoice, batch.graph, by_candidate, by_invoice)
    backward.page(page, batch, by_hidden * dropout, by_page)
    return loss.value, backward.gradients
