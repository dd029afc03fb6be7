"""The settings file, which serves every command and the Python API."""

import os
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from billsift.errors import UsageError
from billsift.options import Company, Settings
from billsift.tables.table_file import decode, read_bytes


def load_settings(path: str | os.PathLike[str] | None) -> Settings:
    """Read a TOML file of settings. Raises UsageError, naming the key, for one that is unknown or wrong."""
    if path is None:
        return Settings()
    try:
        table = _table(tomllib.loads(decode(read_bytes(Path(path)))), "", Settings._fields)
        return Settings(_company(table.get("company", {})))
    except ValueError as error:
        raise UsageError(f"{os.fspath(path)}: {error}") from error


def _company(given: object) -> Company:
    table = _table(given, "company.", Company._fields)
    country = table.get("country")
    if country is not None and not (isinstance(country, str) and re.fullmatch("[A-Za-z]{2}", country)):
        raise ValueError(f'company.country is a code of two letters, such as "GB", not {country!r}')
    names, tax_ids = (_texts(table.get(key, []), f"company.{key}") for key in ("names", "tax_ids"))
    return Company(names, tax_ids, country and country.upper())


def _table(given: object, prefix: str, keys: Collection[str]) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise ValueError(f"{prefix[:-1]} is a table: write [{prefix[:-1]}] on a line of its own")
    if unknown := given.keys() - set(keys):
        raise ValueError(f"there is no setting {prefix}{min(unknown)}. Known here: {', '.join(keys)}")
    return given


def _texts(given: object, key: str) -> tuple[str, ...]:
    texts = [given] if isinstance(given, str) else given
    if not isinstance(texts, list) or not all(isinstance(text, str) and any(map(str.isalnum, text)) for text in texts):
        raise ValueError(f'{key} is a list of texts, such as ["a", "b"], not {given!r}')
    return tuple(texts)
