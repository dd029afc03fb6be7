"""The files that release 0.1.0 wrote, and how today's answers are compared with its answers."""

import json
from pathlib import Path

RELEASE = Path(__file__).parent / "0.1.0"
INVOICES = RELEASE / "invoices"


def read_json(name):
    return json.loads((RELEASE / name).read_bytes())


def read_lines(name):
    return [json.loads(line) for line in (RELEASE / name).read_bytes().splitlines()]


def without(value, *keys):
    """A copy of a JSON value that lacks these keys at any depth."""
    if isinstance(value, dict):
        return {key: without(part, *keys) for key, part in value.items() if key not in keys}
    return [without(part, *keys) for part in value] if isinstance(value, list) else value


def assert_holds(today, recorded):
    """Check that today's JSON value has all of the recorded one. Its objects may have gained keys."""
    assert _recorded_part(today, recorded) == recorded


def _recorded_part(today, recorded):
    if isinstance(today, dict) and isinstance(recorded, dict):
        return {key: _recorded_part(today[key], part) for key, part in recorded.items() if key in today}
    if isinstance(today, list) and isinstance(recorded, list) and len(today) == len(recorded):
        return list(map(_recorded_part, today, recorded))
    return today
