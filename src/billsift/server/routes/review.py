"""Changes to invoices. Each answers with the invoice as it then is."""

from fastapi import APIRouter

from billsift.invoice import Json
from billsift.server import entries
from billsift.server.answers import Approved, Record, problems
from billsift.server.bodies import BulkApproval, Correction, Id, LineItems, Split, Undo, Verdict
from billsift.server.routes.queue import get_an_invoice
from billsift.server.service import Running, Service
from billsift.store import documents, invoices, readings, review
from billsift.store.errors import InvalidError

router = APIRouter(prefix="/api", tags=["Review"], responses=problems(404, 409))
_APPROVALS_A_TRANSACTION = 100


def _changed(service: Service, id: int) -> Json:
    record = get_an_invoice(id, service)
    service.learner.wake()
    return record


@router.post("/invoices/{id}/corrections", response_model=Record)
def correct_a_field(id: Id, sent: Correction, service: Running) -> Json:
    """Set or confirm a value. An approved invoice goes back to the queue, and its lesson is withdrawn."""
    with service.database.read() as db:
        stored = invoices.load(db, id)
        pages = invoices.pages_of(db, stored)
    correction = entries.correction(sent, stored.invoice, pages, service.job.options.date_order)
    with service.database.write() as db:
        review.correct(db, sent.of(id), sent.field, correction)
    return _changed(service, id)


@router.post("/invoices/{id}/line-items", response_model=Record)
def set_the_line_items(id: Id, sent: LineItems, service: Running) -> Json:
    with service.database.write() as db:
        invoice = invoices.load(db, id).invoice
        review.set_line_items(db, sent.of(id), [entries.line_item(row, invoice) for row in sent.items])
    return _changed(service, id)


@router.post("/invoices/{id}/decision", response_model=Record)
def decide(id: Id, sent: Verdict, service: Running) -> Json:
    """Approve, hold, reject or reopen. Approving teaches a lesson, and leaving `approved` withdraws it."""
    with service.database.write() as db:
        review.decide(db, sent.of(id), sent.state, sent.note or None, sent.accept)
    return _changed(service, id)


@router.post("/invoices/{id}/undo", response_model=Record)
def undo(id: Id, sent: Undo, service: Running) -> Json:
    """Undo a correction or the last decision. Either withdraws the invoice's lesson."""
    with service.database.write() as db:
        review.undo(db, sent.of(id), sent.event)
    return _changed(service, id)


@router.post("/invoices/{id}/split", response_model=Record)
def split_or_join(id: Id, sent: Split, service: Running) -> Json:
    """Divide this invoice's file anew. Answers with the invoice that now holds this one's first page."""
    with service.database.read() as db:
        document = readings.load(db, invoices.load(db, id).member)
    numbers = [page.number for page in document.pages]
    if not numbers or [page for part in sent.parts for page in part] != numbers:
        raise InvalidError(f"the parts must hold each of the file's {len(numbers)} pages once, in order")
    knowledge = service.reextractor.knowledge()
    extracted = knowledge.extractor.extract_document(document, sent.parts)
    if [list(invoice.pages) for invoice in extracted] != sent.parts:
        raise InvalidError("this file holds an e-invoice, which cannot be divided")
    with service.database.write() as db:
        successor = review.divide(db, sent.of(id), extracted, knowledge.generation)
    return _changed(service, successor)


@router.post("/invoices/{id}/retry", status_code=202, response_model=Record)
def read_again(id: Id, service: Running) -> Json:
    """Queue a file that could not be read, for example after a restart with `--password`."""
    with service.database.write() as db:
        documents.retry(db, id)
    service.intake.wake()
    return get_an_invoice(id, service)


@router.post("/approvals", response_model=Approved)
def approve_all_that_look_right(sent: BulkApproval, service: Running) -> Json:
    """Approve every waiting invoice with no doubt and no flag. Only the corrected ones teach and become labels."""
    with service.database.read() as db:
        ids = review.sure_invoices(db)
    approved = 0
    for start in range(0, len(ids), _APPROVALS_A_TRANSACTION):
        batch = ids[start : start + _APPROVALS_A_TRANSACTION]
        service.learner.catch_up_all(batch)
        with service.database.write() as db:
            approved += sum(review.approve_unseen(db, id, sent.revision, sent.by) for id in batch)
    return {"approved": approved}
