"""What accounting systems call the columns of label tables and vendor lists.

Case, accents, punctuation and the spelling of "number" do not matter. Where a table has two
headings for one column, the earlier in its list wins.
"""

_VENDOR_NAME = (
    "vendor name|supplier name|vendor|supplier|creditor name|creditor|payee|seller|contact name|lieferantenname|"
    "kreditorenname|lieferant|kreditor|nom du fournisseur|fournisseur|proveedor|fornitore|leverancier|fornecedor"
)
_TAX_ID = (
    "vendor tax id|supplier tax id|supplier vat no|vendor vat no|tax id|vat id|vat no|vat reg no|vat registration no|"
    "tax no|tax registration no|gstin|gst no|abn|ein|tin|ust idnr|ust id|umsatzsteuer id|uid|steuernummer|no tva|"
    "no de tva|tva intracommunautaire|nif|cif|partita iva|p iva|btw no|cnpj"
)
_IBAN = "iban|vendor iban|supplier iban|iban no|bank iban"

LABEL_HEADINGS = {
    "file": "file|file name|file path|path|pdf|attachment|datei|dateiname|fichier|archivo|bestand|arquivo|document",
    "layout": "layout",
    "member": "member",
    "pages": "pages",
    "document_type": "document type|doc type|belegart",
    "invoice_number": (
        "invoice no|supplier invoice no|vendor invoice no|external document no|inv no|bill no|invoice id|"
        "rechnungsnummer|no de facture|no facture|no de factura|no factura|no fattura|factuurnummer|no da fatura|"
        "invoice"
    ),
    "invoice_date": (
        "invoice date|bill date|inv date|issue date|date of issue|document date|rechnungsdatum|belegdatum|"
        "date de facture|date facture|fecha de factura|fecha factura|data fattura|factuurdatum|data da fatura|"
        "date|datum|fecha|data"
    ),
    "due_date": (
        "due date|date due|payment due date|due on|fälligkeitsdatum|fälligkeit|fällig am|date d'échéance|échéance|"
        "fecha de vencimiento|vencimiento|scadenza|vervaldatum|vencimento|due"
    ),
    "total": (
        "grand total|total incl tax|total incl vat|amount incl vat|amount incl tax|amount including vat|gross amount|"
        "total gross|gross|invoice total|total|total amount|invoice amount|bill amount|bruttobetrag|brutto|"
        "gesamtbetrag|rechnungsbetrag|total ttc|montant ttc|importe total|totale|totaal|valor total|amount|betrag|"
        "montant|importe|importo|bedrag|valor"
    ),
    "tax": (
        "tax amount|vat amount|gst amount|total tax|tax total|total vat|tax|vat|gst|sales tax|steuerbetrag|mwst|ust|"
        "umsatzsteuer|montant tva|tva|iva|btw"
    ),
    "subtotal": (
        "subtotal|net amount|total excl tax|total excl vat|amount excl vat|amount excl tax|untaxed amount|total net|"
        "net|nettobetrag|netto|total ht|montant ht|base imponible|imponibile|subtotaal"
    ),
    "po_number": (
        "po no|purchase order no|purchase order|po|bestellnummer|bon de commande|no de commande|orden de compra|"
        "inkoopordernummer"
    ),
    "payment_terms": (
        "payment terms|terms|zahlungsbedingungen|conditions de paiement|condiciones de pago|termini di pagamento|"
        "betalingsvoorwaarden"
    ),
    "discount": "discount|discount amount|rabatt|remise|descuento|sconto|korting|desconto",
    "shipping": "shipping|freight|versandkosten|frais de port|verzendkosten",
    # Not "balance": that is what the ledger still owes today, which the page does not print.
    "amount_due": "amount due|zahlbetrag|net à payer",
    "currency": "currency|currency code|ccy|währung|devise|moneda|valuta|moeda",
    "vendor_name": _VENDOR_NAME,
    "customer_name": "customer name|customer|bill to|buyer|kunde|client|cliente|klant",
    "vendor_address": "vendor address|supplier address",
    "vendor_tax_id": _TAX_ID,
    "iban": _IBAN,
}

VENDOR_HEADINGS = {
    "id": (
        "vendor id|supplier id|vendor no|supplier no|vendor code|supplier code|creditor id|creditor no|vendor account|"
        "supplier account|kreditorennummer|lieferantennummer|code fournisseur|no fournisseur|código proveedor|"
        "codice fornitore|crediteurnummer|id|no|code|konto"
    ),
    "name": f"name|company name|legal name|{_VENDOR_NAME}|company|firma|raison sociale|nom|nombre|nome|naam",
    "tax_id": _TAX_ID + "|vat",
    "iban": _IBAN,
}
