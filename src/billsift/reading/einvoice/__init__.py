"""E-invoices: ZUGFeRD 1 and 2, Factur-X and other CII, and UBL invoices and credit notes."""

from billsift.reading.einvoice.parser import parse_einvoice

__all__ = ["parse_einvoice"]
