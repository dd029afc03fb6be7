"""The options of every command that reads invoices."""

import argparse
from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from billsift.options import Options


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--settings", metavar="FILE", help="a TOML file of settings, such as your [company]")
    add("--ignore-xml", action="store_true", help="read the page, not the e-invoice embedded in a PDF")
    add("--password", metavar="P", help="for encrypted PDFs")
    add("--date-order", choices=("dmy", "mdy"), help="how to read 5/6/2025 where the document does not settle it")
    add("--ocr", choices=("ppocr", "tesseract"), default="ppocr", help="OCR engine; default: the built-in ppocr")


def reading_options(args: argparse.Namespace) -> "Options":
    from billsift.options import Options

    options = Options(args.password, args.ignore_xml, args.date_order, args.ocr)
    if args.settings is None:
        return options
    from billsift.settings import load_settings

    return replace(options, settings=load_settings(args.settings))
