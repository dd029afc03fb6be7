"""Wildcards in paths, which the shells of Windows leave to the program."""

import glob
import os
from collections.abc import Iterable, Iterator

from billsift.batch.remote import is_url
from billsift.errors import UsageError


def expanded(names: Iterable[str]) -> Iterator[str]:
    """Each name, or in order the paths that it matches. `**` stands for any number of folders."""
    for name in names:
        if not {"*", "?"} & set(os.path.splitdrive(name)[1]) or is_url(name):
            yield name
            continue
        # Square brackets are ordinary characters on Windows, as in `invoice[1].pdf`.
        matches = glob.glob(name.replace("[", "[[]"), recursive=True, include_hidden=True)  # noqa: PTH207
        if not matches:
            raise UsageError(f"no file matches {name}")
        # A folder's files are read anyway, so `in\**` must not give both.
        yield from sorted(path for path in matches if "**" not in name or not os.path.isdir(path))  # noqa: PTH112
