"""The JSON Schema of a result: a fixed frame, filled in from the records of the fields and reasons."""

import json
from pathlib import Path

from billsift.fields import FIELDS
from billsift.invoice import Json
from billsift.reasons import REASON_CODES

_DEFINITIONS = {"amount": "amount_field", "date": "date_field", "status": "status_field"}


def json_schema() -> Json:
    """The JSON Schema of one invoice."""
    schema: Json = json.loads(Path(__file__).with_name("invoice.schema.json").read_bytes())
    properties = schema["properties"]
    properties["fields"]["required"] = list(FIELDS)
    properties["fields"]["properties"] = {
        name: {"title": field.label, "$ref": f"#/$defs/{_DEFINITIONS.get(field.kind, 'field')}"}
        for name, field in FIELDS.items()
    }
    # Later releases may add codes, so these are examples and no closed list.
    properties["reasons"]["items"]["properties"]["code"]["examples"] = list(REASON_CODES)
    return schema
