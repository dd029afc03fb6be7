"""One labelled sample from a seed, or a folder of them."""

import json
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from billsift.synth.compose import compose
from billsift.synth.content.habits import Habits
from billsift.synth.content.vocabulary import LANGUAGES, countries, in_second_language
from billsift.synth.draft import Draft
from billsift.synth.drawing.pages import Pages
from billsift.synth.receipt import Receipt

KINDS = {"invoice": 73, "receipt": 11, "credit_note": 6, "other": 10}
_MORE_TILLS = {"MY": 16, "SG": 3, "AU": 3, "CA": 4, "BE": 4}
_SECOND_LANGUAGE_SHARE = 0.3


@dataclass(frozen=True)
class Sample:
    data: bytes
    suffix: str
    label: dict[str, Any]


def lay_out(
    seed: int,
    *,
    vendor_seed: int | None = None,
    odd_captions: bool = False,
    unseen_captions: bool = False,
    rows: int | None = None,
    language: str | None = None,
    kind: str | None = None,
) -> tuple[Draft, Pages]:
    if language is not None and language not in LANGUAGES:
        raise ValueError(f"language must be one of {', '.join(LANGUAGES)}, not {language!r}")
    if kind is not None and kind not in KINDS:
        raise ValueError(f"kind must be one of {', '.join(KINDS)}, not {kind!r}")
    if rows is not None and rows < 1:
        raise ValueError(f"rows must be at least 1, not {rows}")
    habits = Habits(seed if vendor_seed is None else vendor_seed)
    if kind is None:
        kind = habits.weigh("kind", KINDS) if vendor_seed is None and rows is None and not odd_captions else "invoice"
    shares = {
        code: country.share * (_MORE_TILLS.get(code, 1) if kind == "receipt" else 1)
        for code, country in countries().items()
        if language in (None, country.language)
    }
    country = countries()[habits.weigh("country", shares)]
    if language is None and not odd_captions and habits.has("second language", _SECOND_LANGUAGE_SHARE):
        country = in_second_language(country)
    rng = Random(f"document {seed} {habits.seed}")
    draft = Draft(
        rng, habits, country, kind=kind, rows=rows, odd_captions=odd_captions, unseen_captions=unseen_captions
    )
    return draft, Receipt(draft).pages() if draft.till else compose(draft)


def generate(
    seed: int,
    *,
    vendor_seed: int | None = None,
    scan: bool = False,
    odd_captions: bool = False,
    unseen_captions: bool = False,
    rows: int | None = None,
    language: str | None = None,
    kind: str | None = None,
) -> Sample:
    """The same arguments give the same bytes.

    Samples with one `vendor_seed` share their issuer, captions and layout. With `vendor_seed`, `rows` or
    `odd_captions` the default `kind` is an invoice; otherwise it is drawn from `KINDS`.
    `unseen_captions` replaces some captions by ones that no other sample has, for measuring confidence.
    """
    draft, pages = lay_out(
        seed,
        vendor_seed=vendor_seed,
        odd_captions=odd_captions,
        unseen_captions=unseen_captions,
        rows=rows,
        language=language,
        kind=kind,
    )
    data, suffix = pages.pdf(draft.theme.rule_grey), ".pdf"
    if scan:
        from billsift.synth.drawing.scanning import scan_pdf

        data, suffix = scan_pdf(data, Random(f"scan {seed}"))
    label = {
        "file": f"synth-{seed}{suffix}",
        "layout": f"synth-{draft.habits.seed}",
        "lang": draft.country.language,
        "real": False,
        "labelled_by": "generator",
        "scan": scan,
        "page_count": len(pages.sheets),
        "fields": draft.fields(),
    }
    return Sample(data, suffix, label)


def _write_one(folder: Path, seed: int, scan_share: float, unseen_captions: bool, index: int) -> str:
    rng = Random(f"sample {seed} {index}")
    sample = generate(rng.getrandbits(48), scan=rng.random() < scan_share, unseen_captions=unseen_captions)
    name = f"synth-{seed}-{index:06}{sample.suffix}"
    (folder / name).write_bytes(sample.data)
    return json.dumps(sample.label | {"file": name}, ensure_ascii=False)


def write_samples(
    folder: str | Path,
    count: int,
    *,
    seed: int = 0,
    scan_share: float = 0.15,
    unseen_captions: bool = False,
    workers: int = 1,
    progress: Callable[[int], object] | None = None,
) -> Path:
    """Write `count` files and return the path of their `labels.jsonl`. `progress` is told how many are done."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    labels, write = folder / "labels.jsonl", partial(_write_one, folder, seed, scan_share, unseen_captions)
    if labels.exists() and not _is_generated(labels):
        raise FileExistsError(f"{labels} holds labels that were not generated; choose another folder")
    with labels.open("w", encoding="utf-8", newline="\n") as output, ExitStack() as stack:
        if workers > 1:
            lines = stack.enter_context(ProcessPoolExecutor(workers)).map(write, range(count), chunksize=16)
        else:
            lines = map(write, range(count))
        for done, line in enumerate(lines, 1):
            output.write(line + "\n")
            if progress:
                progress(done)
    return labels


def _is_generated(labels: Path) -> bool:
    with labels.open("rb") as lines:
        return all(b'"labelled_by": "generator"' in line for line in lines if line.strip())
