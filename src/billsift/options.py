"""How files are read and interpreted: the options that all commands and the Python API share."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class Company(NamedTuple):
    """The user's own business, which is never the vendor."""

    names: tuple[str, ...] = ()
    tax_ids: tuple[str, ...] = ()
    country: str | None = None  # ISO 3166


class Settings(NamedTuple):
    """What the settings file says."""

    company: Company = Company()


@dataclass(frozen=True, slots=True)
class Options:
    password: str | None = field(default=None, repr=False)
    ignore_xml: bool = False
    date_order: Literal["dmy", "mdy"] | None = None
    ocr: Literal["ppocr", "tesseract"] = "ppocr"
    settings: Settings = field(default_factory=Settings)
