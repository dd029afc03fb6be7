"""The UNTDID code lists of CII and UBL: document types (1001), of which any other is no bill, and payment means."""

from billsift.reading.einvoice import meanings
from billsift.reading.einvoice.meanings import Meaning, needs_review, not_booked, special
from billsift.reasons import BOOKING_AID

_INVOICES = (
    *(380, 331, 385, 388),  # commercial, with a packing list, consolidated, tax invoice
    *(80, 84, 383, 295),  # debit notes, price variation
    *(71, 204, 218, 219, 326, 386, 875, 876, 877),  # requests for payment: in advance, in part, final
    *(82, 387, 394, 575, 623, 633, 780),  # metered services, hire, lease, insurance, forwarding, port, freight
    *(390, 393),  # delcredere, factored
)
_CREDIT_NOTES = (381, 81, 83, 262, 296, 308, 396, 420, 503, 532)
_MEANINGS: dict[tuple[int, ...], Meaning] = {
    _INVOICES: meanings.INVOICE,
    _CREDIT_NOTES: meanings.CREDIT_NOTE,
    (389, 471, 473, 500, 501, 527): meanings.SELF_BILLED,
    (261, 502): meanings.SELF_BILLED_CREDIT_NOTE,
    (384, 472): meanings.REVISION,
    (751,): needs_review(BOOKING_AID, "The XML is only an aid for booking. Compare it with the invoice itself."),
    (102,): special("a tax notification, which may repeat the tax of an invoice"),
    (202, 203, 211): special("a provisional valuation or an application for payment, which an invoice may follow"),
    (382,): special("a commission note, whose amount its issuer may owe"),
    (395,): special("a consignment invoice, for goods that are not sold yet"),
    (325,): meanings.PRO_FORMA,
    (130,): not_booked("a sheet of data from which an invoice is to be made"),
    (456, 457, 458): not_booked("a bank's advice of a debit or a reversal"),
    (553,): not_booked("a report of discrepancies in a forwarder's invoice"),
    (817,): not_booked("the notification of a claim"),
    (870, 935): not_booked("a statement of the value of goods for a consulate or for customs"),
}
TYPES = {str(code): meaning for codes, meaning in _MEANINGS.items() for code in codes}
# Of list 4461: bank card, direct debit, credit card, debit card, SEPA direct debit.
SETTLING_MEANS = dict.fromkeys(("48", "49", "54", "55", "59"), "collected")
