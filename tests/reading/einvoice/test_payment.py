"""Accounts, references, the payment status, the buyer's tax id and the base of each rate, in every syntax."""

import pytest
from reading.einvoice import specimens as xml
from reading.einvoice.specimens import added, changed, parse, stated

CII_MEANS = "SpecifiedTradeSettlementPaymentMeans"
CII_SETTLEMENT = "ApplicableHeaderTradeSettlement"


def nested(path, text):
    tags = path.split("/")
    return "".join(f"<{tag}>" for tag in tags) + text + "".join(f"</{tag}>" for tag in reversed(tags))


def having(specimen, parent, path, text):
    return added(specimen, parent, nested(path, text))


def facturae(path, text):
    return having(xml.FACTURAE, "FileHeader", f"FactoringAssignmentData/PaymentDetails/Installment/{path}", text)


def isdoc(path, text):
    return having(xml.ISDOC, "Invoice", f"PaymentMeans/Payment/{path}", text)


@pytest.mark.parametrize(
    ("document", "status"),
    [
        (having(xml.CII, CII_MEANS, "TypeCode", "59"), "collected"),
        (having(xml.CII, CII_MEANS, "TypeCode", "58"), None),
        (changed(xml.CII, TotalPrepaidAmount=114, DuePayableAmount=0), "paid"),
        (having(xml.UBL, "PaymentMeans", "PaymentMeansCode", "48"), "collected"),
        (added(xml.UBL, "PaymentMeans", nested("PaymentMeansCode", "48") + nested("PaymentMeansCode", "30")), None),
        (changed(having(xml.UBL, "PaymentMeans", "PaymentMeansCode", "49"), InvoiceTypeCode=381), None),
        (having(xml.FATTURA, "DettaglioPagamento", "ModalitaPagamento", "MP19"), "collected"),
        (having(xml.FATTURA, "DettaglioPagamento", "ModalitaPagamento", "MP05"), None),
        (having(xml.KSEF, "Platnosc", "Zaplacono", "1"), "paid"),
        (having(xml.KSEF, "Platnosc", "ZnacznikZaplatyCzesciowej", "1"), None),
        (xml.CFDI.replace(" Serie=", ' MetodoPago="PUE" FormaPago="04" Serie='), "paid"),
        (xml.CFDI.replace(" Serie=", ' MetodoPago="PUE" FormaPago="03" Serie='), None),
        (having(xml.NFE, "infNFe", "pag/detPag/tPag", "03"), "collected"),
        (facturae("PaymentMeans", "02"), "collected"),
        (isdoc("PaymentMeansCode", "49"), "collected"),
    ],
    ids=lambda value: str(value)[:9],
)
def test_the_payment_status(document, status):
    assert parse(document).payment_status.value == status


@pytest.mark.parametrize(
    "document",
    [
        having(xml.CII, CII_SETTLEMENT, "PaymentReference", "7001"),
        having(xml.UBL, "PaymentMeans", "PaymentID", "7001"),
        having(xml.FATTURA, "DettaglioPagamento", "CodicePagamento", "7001"),
        facturae("PaymentReconciliationReference", "7001"),
        isdoc("Details/VariableSymbol", "7001"),
    ],
    ids=range(5),
)
def test_the_reference(document):
    assert parse(document).payment_reference.value == "7001"


def ubl_account(bank):
    return having(xml.UBL.replace(xml.IBAN, "31926819"), "PayeeFinancialAccount", "FinancialInstitutionBranch/ID", bank)


@pytest.mark.parametrize(
    ("document", "account"),
    [
        (ubl_account("60-16-13"), "60-16-13 31926819"),
        (ubl_account("NWBKGB2L"), "31926819"),
        (changed(xml.CII, PayeePartyCreditorFinancialAccount=nested("ProprietaryID", "5402-9681")), "5402-9681"),
        (changed(xml.KSEF, NrRB="4400123456"), "4400123456"),
        (facturae("AccountToBeCredited/AccountNumber", "4400123456"), "4400123456"),
        (isdoc("Details", nested("ID", "19-2000145399") + nested("BankCode", "0800")), "19-2000145399/0800"),
    ],
    ids=range(6),
)
def test_an_account_that_is_no_iban(document, account):
    assert (parse(document).bank_account.value, parse(document).iban.value) == (account, None)


@pytest.mark.parametrize(
    "document",
    [
        having(xml.CII, "BuyerTradeParty", "SpecifiedTaxRegistration/ID", "X77"),
        having(xml.UBL, "Invoice", "AccountingCustomerParty/Party/PartyTaxScheme/CompanyID", "X77"),
        having(xml.ISDOC, "Invoice", "AccountingCustomerParty/Party/PartyIdentification/ID", "X77"),
        having(xml.FATTURA, "CessionarioCommittente", "DatiAnagrafici/CodiceFiscale", "X77"),
        having(xml.KSEF, "Podmiot2", "DaneIdentyfikacyjne/NIP", "X77"),
        having(xml.NFE, "dest", "CNPJ", "X77"),
        having(xml.FACTURAE, "Parties", "BuyerParty/TaxIdentification/TaxIdentificationNumber", "X77"),
        xml.CFDI.replace("<c:Receptor", '<c:Receptor Rfc="X77"'),
    ],
    ids=range(8),
)
def test_the_customers_tax_id(document):
    assert stated(parse(document))["customer_tax_id"] == "X77"


@pytest.mark.parametrize(
    ("document", "base"),
    [
        (xml.CII.replace("<CalculatedAmount>", "<BasisAmount>95</BasisAmount><CalculatedAmount>"), 95),
        (having(xml.UBL, "TaxSubtotal", "TaxableAmount", "95"), 95),
        (xml.UBL, None),
        (having(xml.ISDOC, "TaxSubTotal", "TaxableAmount", "2500"), 2500),
        (having(xml.FACTURAE, "Tax", "TaxableBase/TotalAmount", "100"), 100),
        (having(xml.NFE, "ICMSTot", "vBC", "100"), 100),
        (xml.CFDI.replace("<c:Traslado ", '<c:Traslado Base="100" '), 100),
        (xml.FATTURA, 100),
        (xml.SIMPLIFIED_FATTURA, 20),
        (xml.KSEF, 100),
    ],
    ids=range(10),
)
def test_the_base_of_a_rate(document, base):
    assert parse(document).tax_lines[0].base == base
