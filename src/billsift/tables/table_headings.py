"""What accounting systems call the columns of label tables and vendor lists, gathered from every language.

Where a table has two headings for one column, the earlier in its list wins.
"""

from billsift.fields import FIELDS
from billsift.locales import words
from billsift.tables.table_file import heading_key

_LABEL_COLUMNS = ("file", "layout", "member", "pages", "document_type", *FIELDS)


def _headings(column: str, *like: str) -> tuple[str, ...]:
    """The clear headings of a column, those of the columns that it is `like`, and then its vague ones.

    Its own name is the best heading, unless a language gives that a place in the list.
    """
    clear = [heading for name in (column, *like) for heading in words(f"headings.{name}")]
    listed = (*clear, *words(f"vague_headings.{column}"))
    return listed if heading_key(column) in map(heading_key, listed) else (column, *listed)


LABEL_HEADINGS = {column: _headings(column) for column in _LABEL_COLUMNS}
VENDOR_HEADINGS = {
    "id": _headings("id"),
    "name": _headings("name", "vendor_name"),
    "tax_id": _headings("tax_id", "vendor_tax_id"),
    "iban": _headings("iban"),
}
