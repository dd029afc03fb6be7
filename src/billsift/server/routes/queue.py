"""The queue, and single invoices as they stand."""

import math
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query

from billsift.document import Page
from billsift.geometry import Box
from billsift.invoice import Json
from billsift.reading.formats import readable_formats
from billsift.server.answers import Listing, PageWords, Record, Status, problems
from billsift.server.bodies import Id
from billsift.server.service import Running
from billsift.store import documents, flags, history, invoices, lessons, queue
from billsift.store.review import Decision

router = APIRouter(prefix="/api", tags=["Invoices"])


@router.get("/status", response_model=Status)
def get_the_status(service: Running) -> Json:
    with service.database.read() as db:
        return {
            "counts": queue.counts(db),
            "unread": documents.count_unread(db),
            "learning": lessons.count_outdated(db),
            "revision": queue.revision(db),
            "max_bytes": service.settings.max_bytes,
            "formats": readable_formats(),
        }


@router.get("/invoices", response_model=Listing)
def list_invoices(
    service: Running,
    state: Decision = "waiting",
    q: Annotated[
        str, Query(max_length=200, description="Words that must all occur: in fields, items or file names.")
    ] = "",
    only: queue.Only | None = None,
    since: Annotated[date | None, Query(description="The earliest invoice date.")] = None,
    until: Annotated[date | None, Query(description="The latest invoice date.")] = None,
    sort: queue.Sort = "doubt",
    offset: Id = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> Json:
    """By default the waiting ones: the flagged, then the doubtful, then the unreadable, then the rest."""
    with service.database.read() as db:
        return queue.search(db, queue.Query(state, q, only, since, until, sort, offset, limit))


@router.get("/invoices/{id}", response_model=Record, responses=problems(404))
def get_an_invoice(id: Id, service: Running) -> Json:
    """Its values, flags and history. An open invoice has every lesson so far applied to it."""
    service.learner.catch_up(id)
    with service.database.read() as db:
        stored = invoices.load(db, id)
        events = history.events_of(db, id)
        undone, undoable = history.undone(events), history.undoable(events, stored.state)
        return {
            name: getattr(stored, name) for name in ("id", "version", "state", "note", "document", "file", "page_count")
        } | {
            "invoice": stored.invoice.to_dict(),
            "corrected": list(history.corrections(events)),
            "flags": flags.flags_of(db, id),
            "taught": lessons.taught_by(db, id),
            "parts": invoices.parts_of(db, stored.member),
            "history": [
                _entry(event) | {"undone": event.id in undone, "undoable": event.id in undoable} for event in events
            ],
        }


def _entry(event: history.Event) -> Json:
    """Each edit of the line items holds the whole table, which is too much to send every time."""
    detail = {"rows": len(event.detail["items"])} if event.kind == "line_items" else event.detail
    return event._replace(detail=detail)._asdict()


@router.get("/invoices/{id}/words", response_model=list[PageWords], responses=problems(404))
def get_the_words(id: Id, service: Running) -> list[Json]:
    """Every word of the invoice's pages, with its box."""
    with service.database.read() as db:
        pages = invoices.pages_of(db, invoices.load(db, id))
    return [
        {
            "number": page.number,
            "turn": _turn(page),
            "words": [{"text": word.text, "box": page.view_box(Box(*word[1:5]))} for word in page.words],
        }
        for page in pages
    ]


def _turn(page: Page) -> int:
    """From the direction that a line of print has on the image."""
    start, end = (page.view_box(Box(x, page.height / 2, x, page.height / 2)) for x in (0, page.width))
    return -90 * round(math.degrees(math.atan2(end.top - start.top, end.left - start.left)) / 90) % 360
