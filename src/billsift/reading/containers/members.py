"""Account for everything in a file: each member is a document to read, an error, or skipped for a cause."""

from collections import Counter
from collections.abc import Iterator

from billsift.errors import LimitError, NotADocumentError, UnreadableError, faults_as_unreadable
from billsift.reading import limits, progress
from billsift.reading.containers.member import Member, Origin, Skipped, Unpacking
from billsift.reading.formats import FORMAT_BY_SUFFIX, HEAD_BYTES, InputFormat, format_of, unpacker_of
from billsift.reading.selection import (
    NO_SUCH_KIND,
    is_clutter,
    is_long_without_amounts,
    looks_like_document,
    promises_a_bill,
    suffix_of,
)

NOTHING_INSIDE = "there is no bill inside this e-mail or archive"
_MOST_WRAPPERS = 4  # around one file, as in .xml.p7m.gz


def members(data: bytes, name: str = "", origin: Origin = "chosen", password: str | None = None) -> Iterator[Member]:
    """The members under unique names, one at a time. A plain file is its own one member, with no name."""
    taken: set[str | None] = set()
    repeats: Counter[str | None] = Counter()
    for member in _expand(Member(None, data, origin), name, 0, 0, Unpacking(password)):
        unique = member.name
        while unique in taken:
            repeats[member.name] += 1
            unique = f"{member.name or 'attachments'} ({repeats[member.name] + 1})"
        taken.add(unique)
        if member.origin == "chosen" and isinstance(member.content, Skipped):
            member = member._replace(content=NotADocumentError(member.content.cause))
        yield member._replace(name=unique)


def only_document(data: bytes, member: str | None, password: str | None) -> bytes | None:
    """The document with this member name. With no name, the file's own pages or its only document.

    Returns None where there are several. Raises UnreadableError where there is none.
    """
    documents: list[Member] = []
    doubtful: list[Member] = []  # these count only where there is nothing else
    for found in members(data, password=password):
        if found.name == member:
            documents = [found]
            break
        if member is None and not isinstance(found.content, Skipped):
            is_doubtful = (
                found.origin != "chosen"
                and isinstance(found.content, bytes)
                and (found.origin == "pasted" or format_of(found.content).seldom_bills)
            )
            kept = doubtful if is_doubtful else documents
            kept += [found][: 2 - len(kept)]
    first, *others = documents or doubtful or [Member(None, Skipped(f"it holds no {member or 'document'}"))]
    if others:
        return None
    if isinstance(first.content, bytes):
        return first.content
    raise NotADocumentError(first.content.cause) if isinstance(first.content, Skipped) else first.content


def _expand(member: Member, file_name: str, depth: int, wrappers: int, unpacking: Unpacking) -> Iterator[Member]:
    """The member itself or, if it holds files, those. `file_name` is the name whose suffix says what to expect."""
    progress.reached()
    data = member.content
    if not isinstance(data, bytes):
        yield member
        return
    if member.origin == "found" and not looks_like_document(file_name, data[:HEAD_BYTES]):
        if not is_clutter(file_name, data[:HEAD_BYTES]):
            yield member._replace(content=Skipped(NO_SUCH_KIND))
        return
    try:
        with faults_as_unreadable():
            format = format_of(data)
            unpack = unpacker_of(data, format)
            if unpack is None:
                yield _plain(member, data, format, file_name)
                return
            limits.check(len(data), limits.MAX_BYTES, "bytes")
            yield from _inside(member, unpack(data, unpacking), file_name, depth, wrappers, unpacking)
    except UnreadableError as error:
        yield member._replace(content=error)


def _inside(
    parent: Member, children: Iterator[Member], file_name: str, depth: int, wrappers: int, unpacking: Unpacking
) -> Iterator[Member]:
    starts: list[int] = []  # how many members there were before each child
    count = 0
    for child in children:
        starts.append(count)
        if child.content is parent.content:  # a PDF's own pages, or a single e-invoice
            found = iter([parent])
        elif child.name is None:
            limits.check(wrappers + 1, _MOST_WRAPPERS, "nested wrappers around a file")
            inner_name = file_name[: len(file_name) - len(suffix_of(file_name))]
            found = _expand(parent._replace(content=child.content), inner_name, depth, wrappers + 1, unpacking)
        elif depth >= limits.MAX_ARCHIVE_DEPTH:
            raise LimitError(f"archives are nested more than {limits.MAX_ARCHIVE_DEPTH} deep")
        else:
            name = f"{parent.name}/{child.name}" if parent.name else child.name
            placed = child._replace(name=name, attachments=count - starts[-1 - child.attachments])
            found = _expand(placed, child.name, depth + 1, 0, unpacking)
        for member in found:
            count += 1
            yield member
    if not count:
        yield parent._replace(content=Skipped("there is nothing in it"))


def _plain(member: Member, data: bytes, format: InputFormat, file_name: str) -> Member:
    """A file that holds no others."""
    if member.origin == "found" and promises_a_bill(file_name):
        member = member._replace(origin="chosen")
    if format.name == "text" and member.origin == "found" and is_long_without_amounts(data):
        return member._replace(content=Skipped("a long text with no amounts in it"))
    named = FORMAT_BY_SUFFIX.get(suffix_of(file_name))
    if format.is_read and not (format.name == "text" and named and named.advice):
        return member
    if data and named and named.advice and not format.advice:
        format = named
    if format.advice or member.origin == "chosen":
        return member._replace(content=NotADocumentError(format.refusal() if data else "the file is empty"))
    return member._replace(content=Skipped(format.label if data else "the file is empty"))
