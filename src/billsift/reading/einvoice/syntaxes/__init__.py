"""The syntaxes of e-invoices, one to a file. `syntax.py` in the folder above says what such a file holds."""

from importlib import import_module

from billsift.reading.einvoice.syntax import Syntax

_MODULES = (
    "cii",
    "ubl",
    "fatturapa",
    "fatturapa_simplified",
    "ksef",
    "cfdi",
    "nfe",
    "facturae",
    "isdoc",
)
SYNTAXES: tuple[Syntax, ...] = tuple(import_module(f"{__name__}.{module}").SYNTAX for module in _MODULES)
