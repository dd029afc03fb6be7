"""What responses hold."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from billsift.invoice import Json
from billsift.invoice import Status as Outcome
from billsift.store.history import Kind
from billsift.store.invoices import State


class Problem(BaseModel):
    detail: str = Field(description="What went wrong, and what to do.")
    choices: list[str] = Field([], description="The readings of an ambiguous value.")


def problems(*codes: int) -> dict[int | str, dict[str, Any]]:
    meanings = {
        404: "There is no such record.",
        409: "It was changed meanwhile, or its state forbids this. Nothing was saved.",
        413: "The file is over the upload limit.",
        422: "The request, or a value in it, is not valid.",
        429: "The queue is full. Try again after `Retry-After` seconds.",
    }
    return {code: {"model": Problem, "description": meanings[code]} for code in codes}


class Counts(BaseModel):
    waiting: int
    held: int
    approved: int
    rejected: int
    ok: int = Field(description="Waiting, with no doubt and no flag.")
    unexported: int = Field(description="Approved, and in no export since.")


class Status(BaseModel):
    counts: Counts
    unread: int = Field(description="Files that are still to be read.")
    learning: int = Field(description="Open invoices that have yet to be held against the latest lessons.")
    revision: int = Field(description="Grows with every change to any invoice.")
    max_bytes: int
    formats: str = Field(description="What is read, in words.")


class Found(BaseModel):
    id: int
    status: Outcome
    error: str | None


class Skipped(BaseModel):
    member: str | None = Field(description="Null for the file itself.")
    cause: str


class Document(BaseModel):
    id: int
    sha256: str
    name: str
    at: str
    state: Literal["waiting", "reading", "done"]
    members: int = Field(description="Files in it: 1, unless it is a container, such as an e-mail.")
    unread: int
    invoices: list[Found]
    skipped_count: int = Field(description="How many of its files give no invoice and no error.")
    skipped: list[Skipped] = Field(description="The first 100 of those.")
    known: bool = Field(False, description="On upload: these bytes were uploaded before, and nothing was added.")


class Summary(BaseModel):
    id: int
    state: State
    status: Outcome
    name: str
    vendor: str | None
    number: str | None
    date: str | None
    due: str | None = Field(description="As printed, or else as the terms imply.")
    total: str | None = Field(description="Negative for every credit note.")
    currency: str | None
    document_type: str | None
    doubts: list[str] = Field(description="The doubtful fields, and the messages of doubts about no one field.")
    flags: list[str]
    note: str | None
    error: str | None
    exported: bool


class Listing(BaseModel):
    total: int
    items: list[Summary]


class Flag(BaseModel):
    code: Literal["duplicate", "iban_changed", "exported"]
    message: str
    other: int | None = Field(description="The invoice to compare with.")


class Part(BaseModel):
    id: int
    pages: list[int]
    state: State


class Event(BaseModel):
    id: int
    at: str
    by: str | None
    kind: Kind
    detail: Json
    undone: bool
    undoable: bool


class Record(BaseModel):
    id: int
    version: int = Field(description="Send this with every change.")
    state: State
    note: str | None
    invoice: Json = Field(description="As `billsift extract` prints it, with the corrections.")
    corrected: list[str] = Field(description="The fields that a person set.")
    flags: list[Flag]
    taught: bool = Field(description="Whether its approval taught a lesson.")
    document: int
    file: str | None = Field(description="For `/api/files`.")
    page_count: int = Field(description="Of the whole file.")
    parts: list[Part] = Field(description="The invoices of the same file.")
    history: list[Event]


class Word(BaseModel):
    text: str
    box: tuple[float, float, float, float]


class PageWords(BaseModel):
    number: int
    turn: int = Field(description="Degrees clockwise that put the page's image upright.")
    words: list[Word]


class Approved(BaseModel):
    approved: int


class Export(BaseModel):
    id: int
    at: str
    by: str | None
    name: str
    invoices: int
