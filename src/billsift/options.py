"""How files are read and interpreted: the options that all commands and the Python API share."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, slots=True)
class Options:
    password: str | None = field(default=None, repr=False)
    ignore_xml: bool = False
    date_order: Literal["dmy", "mdy"] | None = None
    ocr: Literal["ppocr", "tesseract"] = "ppocr"
