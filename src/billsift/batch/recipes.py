"""The recipe of a run: all that its results depend on, besides the files and the vendor list.

An output does not show its recipe, and `--resume` must know it. So the recipes of finished outputs are noted in the
user's cache folder. A note is only digests: it holds no file name and nothing of an invoice.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import fields
from pathlib import Path

import billsift
from billsift.batch.job import Job
from billsift.cache_folder import cache_folder

# A digest of each ingredient, under the name that messages give it.
Recipe = dict[str, str]
MAX_NOTES = 100_000
_VERSION = "version of billsift"


def recipe_of(job: Job) -> Recipe:
    """The password is left out: it decides only whether there is a result."""
    options = {f"--{each.name.replace('_', '-')}": getattr(job.options, each.name) for each in fields(job.options)}
    del options["--password"]
    ingredients = {_VERSION: billsift.__version__, "--model": job.model and _digest(job.model), **options}
    return {name: hashlib.sha256(repr(value).encode()).hexdigest()[:16] for name, value in ingredients.items()}


def differences(earlier: Recipe, now: Recipe) -> str | None:
    """How an earlier run differed, as in "with another --model"."""
    changed = [name for name in now if earlier.get(name) != now[name]]
    if _VERSION in changed:
        return f"with another {_VERSION}"
    return f"with another {' and '.join(changed)}" if changed else None


def remember(output: Path, recipe: Recipe) -> None:
    """Note the recipe of a finished output. Where that fails, it is unknown later, which is safe."""
    with suppress(OSError, RuntimeError, sqlite3.Error), _notes() as notes:
        added = notes.execute("INSERT OR REPLACE INTO outputs VALUES (?, ?)", (_digest(output), json.dumps(recipe)))
        notes.execute("DELETE FROM outputs WHERE rowid <= ? - ?", (added.lastrowid, MAX_NOTES))


def why_outdated(output: Path, now: Recipe) -> str | None:
    """How the run that wrote the output differed or may have, or None if it is known to have had this recipe."""
    causes = []
    with suppress(OSError, RuntimeError, sqlite3.Error), _notes() as notes:
        found = notes.execute("SELECT recipe FROM outputs WHERE sha256 = ? ORDER BY rowid", (_digest(output),))
        causes = [differences(json.loads(recipe), now) for (recipe,) in found]
    if not causes:
        return "with unknown options (by an older billsift or on another computer, or the output was edited since)"
    return causes[-1] if all(causes) else None


@contextmanager
def _notes() -> Iterator[sqlite3.Connection]:
    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache_folder() / "outputs.sqlite")) as notes, notes:
        notes.execute("PRAGMA synchronous = OFF")
        notes.execute("CREATE TABLE IF NOT EXISTS outputs (sha256 TEXT, recipe TEXT, UNIQUE (sha256, recipe))")
        yield notes


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
