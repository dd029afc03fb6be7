import contextlib
import re
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from billsift.errors import LimitError, UnreadableError
from billsift.fields import to_text
from billsift.invoice import LineItem, TaxLine, Terms
from billsift.reading.einvoice import tree
from billsift.reading.einvoice.parser import parse_einvoice
from billsift.reading.einvoice.syntaxes import RENAMED
from billsift.validation.validator import validate

NOTE = "Payable within 30 days. Please quote your customer number."
CII = f"""<?xml version="1.0" encoding="UTF-8"?>
<CrossIndustryInvoice xmlns="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100">
<ExchangedDocument><ID>0042</ID><TypeCode>380</TypeCode>
 <IssueDateTime><DateTimeString format="102">20250307</DateTimeString></IssueDateTime></ExchangedDocument>
<SupplyChainTradeTransaction>
 <IncludedSupplyChainTradeLineItem>
  <SpecifiedTradeProduct><SellerAssignedID>007</SellerAssignedID><Name>Screws</Name></SpecifiedTradeProduct>
  <SpecifiedLineTradeAgreement><NetPriceProductTradePrice><ChargeAmount>50.0000</ChargeAmount>
   <BasisQuantity>100</BasisQuantity></NetPriceProductTradePrice></SpecifiedLineTradeAgreement>
  <SpecifiedLineTradeDelivery><BilledQuantity>200.0000</BilledQuantity></SpecifiedLineTradeDelivery>
  <SpecifiedLineTradeSettlement>
   <ApplicableTradeTax><RateApplicablePercent>20.00</RateApplicablePercent></ApplicableTradeTax>
   <SpecifiedTradeSettlementLineMonetarySummation><LineTotalAmount>100.00</LineTotalAmount>
   </SpecifiedTradeSettlementLineMonetarySummation></SpecifiedLineTradeSettlement>
 </IncludedSupplyChainTradeLineItem>
 <ApplicableHeaderTradeAgreement>
  <SellerTradeParty><Name>Müller GmbH</Name>
   <PostalTradeAddress><PostcodeCode>1010</PostcodeCode><LineOne>Ring 1</LineOne><CityName>Wien</CityName>
    <CountryID>AT</CountryID></PostalTradeAddress>
   <SpecifiedTaxRegistration><ID schemeID="FC">12/345</ID></SpecifiedTaxRegistration>
   <SpecifiedTaxRegistration><ID schemeID="VA">ATU13585627</ID></SpecifiedTaxRegistration></SellerTradeParty>
  <BuyerTradeParty><Name>Acme Ltd</Name></BuyerTradeParty>
  <BuyerOrderReferencedDocument><IssuerAssignedID>PO-7</IssuerAssignedID></BuyerOrderReferencedDocument>
 </ApplicableHeaderTradeAgreement>
 <ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
  <SpecifiedTradeSettlementPaymentMeans><PayeePartyCreditorFinancialAccount>
   <IBANID>DE89 3704 0044 0532 0130 00</IBANID>
  </PayeePartyCreditorFinancialAccount></SpecifiedTradeSettlementPaymentMeans>
  <ApplicableTradeTax><CalculatedAmount>19.00</CalculatedAmount><RateApplicablePercent>20.00</RateApplicablePercent>
  </ApplicableTradeTax>
  <SpecifiedTradeAllowanceCharge><ChargeIndicator><Indicator>true</Indicator></ChargeIndicator>
   <ActualAmount>5.00</ActualAmount><Reason>Versand</Reason></SpecifiedTradeAllowanceCharge>
  <SpecifiedTradePaymentTerms><Description>{NOTE}</Description>
   <DueDateDateTime><DateTimeString>20250406</DateTimeString></DueDateDateTime></SpecifiedTradePaymentTerms>
  <SpecifiedTradeSettlementHeaderMonetarySummation><LineTotalAmount>100.00</LineTotalAmount>
   <ChargeTotalAmount>5.00</ChargeTotalAmount><AllowanceTotalAmount>10.00</AllowanceTotalAmount>
   <TaxBasisTotalAmount>95.00</TaxBasisTotalAmount><TaxTotalAmount currencyID="GBP">16.00</TaxTotalAmount>
   <TaxTotalAmount currencyID="EUR">19.00</TaxTotalAmount><GrandTotalAmount>114.00</GrandTotalAmount>
   <TotalPrepaidAmount>14.00</TotalPrepaidAmount><DuePayableAmount>100.00</DuePayableAmount>
  </SpecifiedTradeSettlementHeaderMonetarySummation>
 </ApplicableHeaderTradeSettlement>
</SupplyChainTradeTransaction></CrossIndustryInvoice>"""
UBL = f"""<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
<ID>0042</ID><IssueDate>2025-03-07+01:00</IssueDate><DueDate>2025-04-06</DueDate><InvoiceTypeCode>380</InvoiceTypeCode>
<DocumentCurrencyCode>EUR</DocumentCurrencyCode><OrderReference><ID>PO-7</ID></OrderReference>
<AccountingSupplierParty><Party>
 <PostalAddress><StreetName>Ring 1</StreetName><CityName>Wien</CityName><PostalZone>1010</PostalZone>
  <Country><IdentificationCode>AT</IdentificationCode></Country></PostalAddress>
 <PartyTaxScheme><CompanyID>12/345</CompanyID><TaxScheme><ID>FC</ID></TaxScheme></PartyTaxScheme>
 <PartyTaxScheme><CompanyID>ATU13585627</CompanyID><TaxScheme><ID>VAT</ID></TaxScheme></PartyTaxScheme>
 <PartyLegalEntity><RegistrationName>Müller GmbH</RegistrationName></PartyLegalEntity></Party></AccountingSupplierParty>
<AccountingCustomerParty><Party><PartyName><Name>Acme Ltd</Name></PartyName></Party></AccountingCustomerParty>
<PaymentMeans><PayeeFinancialAccount><ID>DE89370400440532013000</ID></PayeeFinancialAccount></PaymentMeans>
<PaymentTerms><Note>{NOTE}</Note></PaymentTerms>
<AllowanceCharge><ChargeIndicator>true</ChargeIndicator><AllowanceChargeReasonCode>FC</AllowanceChargeReasonCode>
 <Amount>5</Amount></AllowanceCharge>
<TaxTotal><TaxAmount currencyID="GBP">16</TaxAmount></TaxTotal>
<TaxTotal><TaxAmount currencyID="EUR">19</TaxAmount>
 <TaxSubtotal><TaxAmount>19</TaxAmount><TaxCategory><Percent>20</Percent></TaxCategory></TaxSubtotal></TaxTotal>
<LegalMonetaryTotal><LineExtensionAmount>100</LineExtensionAmount><TaxExclusiveAmount>95</TaxExclusiveAmount>
 <TaxInclusiveAmount>114</TaxInclusiveAmount><AllowanceTotalAmount>10</AllowanceTotalAmount>
 <ChargeTotalAmount>5</ChargeTotalAmount><PrepaidAmount>14</PrepaidAmount><PayableAmount>100</PayableAmount>
</LegalMonetaryTotal>
<InvoiceLine><InvoicedQuantity>200</InvoicedQuantity><LineExtensionAmount>100</LineExtensionAmount>
 <Item><Name>Screws</Name><SellersItemIdentification><ID>007</ID></SellersItemIdentification>
  <ClassifiedTaxCategory><Percent>20</Percent></ClassifiedTaxCategory></Item>
 <Price><PriceAmount>0.5</PriceAmount></Price></InvoiceLine></Invoice>"""


def parse(xml):
    return validate(parse_einvoice(xml.encode()))


def test_every_field():
    invoice = parse(CII)
    assert {name: to_text(found.value) for name, found in invoice.fields.items()} == {
        "invoice_number": "0042",
        "invoice_date": "2025-03-07",
        "total": "114.00",
        "po_number": "PO-7",
        "payment_terms": "Payable within 30 days.",
        "due_date": "2025-04-06",
        "tax": "19.00",
        "subtotal": "95.00",
        "discount": "10.00",
        "shipping": "5.00",
        "amount_due": "100.00",
        "currency": "EUR",
        "vendor_name": "Müller GmbH",
        "customer_name": "Acme Ltd",
        "vendor_address": "Ring 1, 1010 Wien, AT",
        "vendor_tax_id": "ATU13585627",
        "iban": "DE89370400440532013000",
    }
    assert invoice.line_items == (LineItem("Screws", 200, Decimal("0.5"), 100, "007", 20, 1.0, adds_up=True),)
    assert (invoice.tax_lines, invoice.terms) == ((TaxLine(20, 19),), Terms(30))
    assert (invoice.status, invoice.document_type, invoice.total.source) == ("ok", "invoice", "xml")


def test_the_syntaxes_agree():
    first_version = re.sub("Settlement(Header|Line)Monetary", "SettlementMonetary", CII)
    for old, new in RENAMED.items():
        first_version = re.sub(rf"\b{new}>", f"{old}>", first_version)
    first_version = first_version.replace("CrossIndustryInvoice", "CrossIndustryDocument")
    assert "HeaderExchangedDocument" in first_version
    assert parse(UBL).to_dict() == parse(CII).to_dict() == parse(first_version).to_dict()


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-8859-1"])
def test_declared_encodings(encoding):
    assert validate(parse_einvoice(CII.replace("UTF-8", encoding).encode(encoding))) == parse(CII)


def test_credit_notes():
    ubl = UBL.replace("Invoiced", "Credited").replace("Invoice", "CreditNote").replace(">380<", ">381<")
    for xml in (ubl, CII.replace(">380<", ">381<")):
        assert parse(xml) == replace(parse(CII), document_type="credit_note")
    assert parse(CII.replace(">114.00<", ">-114.00<")).document_type == "credit_note"


@pytest.mark.parametrize(
    ("old", "new", "code", "field"),
    [
        ("<ID>0042</ID>", "", "missing", "invoice_number"),
        ("<GrandTotalAmount>114.00", "<GrandTotalAmount>", "missing", "total"),
        ("20250307", "20251307", "malformed", "invoice_date"),
        (">114.00<", ">114,00<", "malformed", "total"),
        (">114.00<", ">115.00<", "sums", "total"),
        ("<CalculatedAmount>19.00", "<CalculatedAmount>18.00", "sums", "tax"),
        (">14.00<", ">4.00<", "sums", "amount_due"),
        (">380<", ">325<", "not_an_invoice", "document_type"),
    ],
)
def test_faults_need_review(old, new, code, field):
    reason = parse(CII.replace(old, new)).reasons[0]
    assert (reason.code, reason.field) == (code, field)


def test_coded_cash_discount():
    invoice = parse(UBL.replace(NOTE, "#SKONTO#TAGE=14#PROZENT=2.25#\n"))
    assert (invoice.terms, invoice.due_date.value) == (Terms(None, False, Decimal("2.25"), 14), date(2025, 4, 6))


def test_entities_are_refused(tmp_path):
    (tmp_path / "private").write_text("private")
    for entity in ('"text"', f'SYSTEM "{(tmp_path / "private").as_uri()}"'):
        with pytest.raises(UnreadableError, match="entities"):
            parse(f"<!DOCTYPE Invoice [<!ENTITY e {entity}>]>" + UBL.replace("0042", "&e;"))


@pytest.mark.parametrize("xml", ["", UBL[:400], "<Invoice/>", CII.replace("UTF-8", "nonsense")])
def test_other_xml_is_an_error(xml):
    with pytest.raises(UnreadableError):
        parse(xml)


def test_too_many_tags(monkeypatch):
    monkeypatch.setattr(tree, "MAX_TAGS", 10)
    with pytest.raises(LimitError):
        parse(UBL)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(list(re.finditer(r"(?<=>)[^<\n]+", CII))), st.text("0123456789.-eN ", max_size=32))
def test_any_value_gives_a_result_whose_ok_means_the_right_total(spot, text):
    with contextlib.suppress(UnreadableError):
        invoice = parse(CII[: spot.start()] + text + CII[spot.end() :])
        assert invoice.to_dict()["status"] == "review" or invoice.total.value == 114
