"""Signed files (.p7m) and e-mails that are signed whole. The signature is not checked."""

from collections.abc import Iterator

from asn1crypto import cms

from billsift.errors import UnreadableError
from billsift.reading.containers.member import Member, Skipped, Unpacking
from billsift.reading.signatures import pkcs7_bytes


def members(data: bytes, unpacking: Unpacking) -> Iterator[Member]:
    try:
        content = cms.ContentInfo.load(pkcs7_bytes(data))["content"]["encap_content_info"]["content"].native
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise UnreadableError("the signed file is damaged or cut short: get a new copy of it") from error
    if not isinstance(content, bytes):
        yield Member(None, Skipped("a signature without the file that it signs"))
        return
    unpacking.spend(0, len(content))
    yield Member(None, content)
