"""A small sound invoice in each syntax, and ways to vary and read it."""

import re

from billsift.fields import to_text
from billsift.reading.einvoice.parser import parse_einvoice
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
IBAN = "DE89370400440532013000"
OTHER_IBAN = "NL91ABNA0417164300"

FATTURA_BODY = f"""<FatturaElettronicaBody><DatiGenerali>
<DatiGeneraliDocumento><TipoDocumento>TD01</TipoDocumento><Divisa>EUR</Divisa><Data>2025-03-07</Data><Numero>7/A</Numero>
 <ImportoTotaleDocumento>122.00</ImportoTotaleDocumento></DatiGeneraliDocumento>
<DatiOrdineAcquisto><IdDocumento>PO-7</IdDocumento></DatiOrdineAcquisto></DatiGenerali>
<DatiBeniServizi><DettaglioLinee><Descrizione>Viti</Descrizione><Quantita>5.00</Quantita>
 <PrezzoUnitario>25.00</PrezzoUnitario>
 <ScontoMaggiorazione><Tipo>SC</Tipo><Percentuale>20.00</Percentuale></ScontoMaggiorazione>
 <PrezzoTotale>100.00</PrezzoTotale><AliquotaIVA>22.00</AliquotaIVA></DettaglioLinee>
<DatiRiepilogo><AliquotaIVA>22.00</AliquotaIVA><ImponibileImporto>100.00</ImponibileImporto><Imposta>22.00</Imposta>
 <EsigibilitaIVA>I</EsigibilitaIVA></DatiRiepilogo></DatiBeniServizi>
<DatiPagamento><DettaglioPagamento><DataScadenzaPagamento>2025-04-06</DataScadenzaPagamento>
 <ImportoPagamento>122.00</ImportoPagamento><IBAN>{IBAN}</IBAN></DettaglioPagamento></DatiPagamento>
</FatturaElettronicaBody>"""
FATTURA = f"""<p:FatturaElettronica xmlns:p="http://ivaservizi.agenziaentrate.gov.it/docs/xsd/fatture/v1.2">
<FatturaElettronicaHeader><CedentePrestatore><DatiAnagrafici>
 <IdFiscaleIVA><IdPaese>IT</IdPaese><IdCodice>00743110157</IdCodice></IdFiscaleIVA>
 <Anagrafica><Nome>Niccolò</Nome><Cognome>Ferri</Cognome></Anagrafica></DatiAnagrafici>
 <Sede><Indirizzo>Via Po</Indirizzo><NumeroCivico>3</NumeroCivico><CAP>10124</CAP><Comune>Torino</Comune>
  <Nazione>IT</Nazione></Sede></CedentePrestatore>
<CessionarioCommittente><DatiAnagrafici><Anagrafica><Denominazione>Acme Ltd</Denominazione></Anagrafica>
</DatiAnagrafici></CessionarioCommittente></FatturaElettronicaHeader>{FATTURA_BODY}</p:FatturaElettronica>"""
SIMPLIFIED_FATTURA = """<FatturaElettronicaSemplificata xmlns="http://ivaservizi.agenziaentrate.gov.it/docs/xsd/fatture/v1.0">
<FatturaElettronicaHeader><CedentePrestatore><Denominazione>Bar Sole</Denominazione></CedentePrestatore>
</FatturaElettronicaHeader><FatturaElettronicaBody><DatiGenerali><DatiGeneraliDocumento>
<TipoDocumento>TD07</TipoDocumento><Divisa>EUR</Divisa><Data>2025-03-07</Data><Numero>9</Numero>
</DatiGeneraliDocumento></DatiGenerali>
<DatiBeniServizi><Descrizione>Pranzo</Descrizione><Importo>22.00</Importo><DatiIVA><Aliquota>10.00</Aliquota></DatiIVA>
</DatiBeniServizi>
<DatiBeniServizi><Descrizione>Vino</Descrizione><Importo>12.20</Importo><DatiIVA><Imposta>2.20</Imposta></DatiIVA>
</DatiBeniServizi></FatturaElettronicaBody></FatturaElettronicaSemplificata>"""

KSEF_ROW = "<FaWiersz><P_7>Śruby</P_7><P_8B>4</P_8B><P_9A>25</P_9A><P_11>100</P_11><P_12>23</P_12></FaWiersz>"
KSEF = f"""<Faktura xmlns="http://crd.gov.pl/wzor/2025/06/25/13775/">
<Podmiot1><DaneIdentyfikacyjne><NIP>5260250274</NIP><Nazwa>Żuraw Sp. z o.o.</Nazwa></DaneIdentyfikacyjne>
 <Adres><KodKraju>PL</KodKraju><AdresL1>Długa 1</AdresL1><AdresL2>90-001 Łódź</AdresL2></Adres></Podmiot1>
<Podmiot2><DaneIdentyfikacyjne><Nazwa>Acme Ltd</Nazwa></DaneIdentyfikacyjne></Podmiot2>
<Fa><KodWaluty>EUR</KodWaluty><P_1>2025-03-07</P_1><P_2>FV/7</P_2>
<P_13_1>100</P_13_1><P_14_1>23</P_14_1><P_14_1W>96.60</P_14_1W><P_15>123</P_15>
<Adnotacje><P_17>2</P_17></Adnotacje><RodzajFaktury>VAT</RodzajFaktury>{KSEF_ROW}
<Platnosc><TerminPlatnosci><Termin>2025-03-21</Termin>
 <TerminOpis><Ilosc>14</Ilosc><Jednostka>dni</Jednostka></TerminOpis></TerminPlatnosci>
 <RachunekBankowy><NrRB>61109010140000071219812874</NrRB></RachunekBankowy></Platnosc>
<WarunkiTransakcji><Zamowienia><NrZamowienia>PO-7</NrZamowienia></Zamowienia></WarunkiTransakcji></Fa></Faktura>"""

CFDI = """<c:Comprobante xmlns:c="http://www.sat.gob.mx/cfd/4" TipoDeComprobante="I" Serie="B" Folio="17"
 Fecha="2025-03-07T23:10:00" SubTotal="120.00" Descuento="20.00" Total="106.00" Moneda="USD" TipoCambio="20.1">
<c:Emisor Rfc="TOR010101AB1" Nombre="Tornillos del Bajío"/><c:Receptor Nombre="Acme Ltd"/>
<c:Conceptos><c:Concepto Cantidad="4" Descripcion="Tornillos" ValorUnitario="30" Importe="120.00" Descuento="20.00">
 <c:Impuestos><c:Traslados><c:Traslado Impuesto="002" TipoFactor="Tasa" TasaOCuota="0.160000" Importe="16.00"/>
 </c:Traslados></c:Impuestos></c:Concepto></c:Conceptos>
<c:Impuestos TotalImpuestosRetenidos="10.00" TotalImpuestosTrasladados="16.00"><c:Traslados>
 <c:Traslado Impuesto="002" TipoFactor="Tasa" TasaOCuota="0.160000" Importe="16.00"/></c:Traslados></c:Impuestos>
<c:Complemento><TimbreFiscalDigital UUID="AB12-CD34"/></c:Complemento></c:Comprobante>"""

NFE_INVOICE = """<NFe xmlns="http://www.portalfiscal.inf.br/nfe"><infNFe versao="4.00">
<ide><mod>55</mod><nNF>712</nNF><dhEmi>2025-03-07T23:10:00-03:00</dhEmi><tpNF>1</tpNF><tpAmb>1</tpAmb><finNFe>1</finNFe>
</ide><emit><CNPJ>11222333000181</CNPJ><xNome>Parafusos Ipê Ltda</xNome></emit><dest><xNome>Acme Ltd</xNome></dest>
<det><prod><xProd>Parafusos</xProd><CFOP>5102</CFOP><qCom>4</qCom><vUnCom>25</vUnCom><vProd>100.00</vProd>
 <indTot>1</indTot></prod></det>
<det><prod><xProd>Caixa</xProd><CFOP>5920</CFOP><qCom>1</qCom><vUnCom>3</vUnCom><vProd>3.00</vProd>
 <indTot>0</indTot></prod></det>
<total><ICMSTot><vICMS>18.00</vICMS><vICMSDeson>0.00</vICMSDeson><vST>4.00</vST><vProd>100.00</vProd>
 <vFrete>7.00</vFrete><vDesc>2.00</vDesc><vIPI>5.00</vIPI><vNF>114.00</vNF></ICMSTot></total>
</infNFe></NFe>"""
NFE = f"""<nfeProc xmlns="http://www.portalfiscal.inf.br/nfe">{NFE_INVOICE}
<protNFe><infProt><cStat>100</cStat></infProt></protNFe></nfeProc>"""

FACTURAE_INVOICE = """<Invoice><InvoiceHeader><InvoiceNumber>17</InvoiceNumber><InvoiceSeriesCode>B</InvoiceSeriesCode>
<InvoiceDocumentType>FC</InvoiceDocumentType><InvoiceClass>OO</InvoiceClass></InvoiceHeader>
<InvoiceIssueData><IssueDate>2025-03-07</IssueDate><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode></InvoiceIssueData>
<TaxesOutputs><Tax><TaxRate>21</TaxRate><TaxAmount><TotalAmount>21.00</TotalAmount></TaxAmount>
 <EquivalenceSurcharge>5.2</EquivalenceSurcharge>
 <EquivalenceSurchargeAmount><TotalAmount>5.20</TotalAmount></EquivalenceSurchargeAmount></Tax></TaxesOutputs>
<InvoiceTotals><TotalGrossAmount>110.00</TotalGrossAmount><TotalGeneralDiscounts>10.00</TotalGeneralDiscounts>
 <TotalGrossAmountBeforeTaxes>100.00</TotalGrossAmountBeforeTaxes><TotalTaxOutputs>26.20</TotalTaxOutputs>
 <TotalTaxesWithheld>15.00</TotalTaxesWithheld><InvoiceTotal>111.20</InvoiceTotal>
 <TotalPaymentsOnAccount>11.20</TotalPaymentsOnAccount>
 <AmountsWithheld><WithholdingAmount>5.00</WithholdingAmount></AmountsWithheld>
 <TotalExecutableAmount>98.00</TotalExecutableAmount><TotalReimbursableExpenses>3.00</TotalReimbursableExpenses>
</InvoiceTotals><Items><InvoiceLine><ItemDescription>Tornillos</ItemDescription><Quantity>2</Quantity>
 <UnitPriceWithoutTax>55</UnitPriceWithoutTax><GrossAmount>110.00</GrossAmount></InvoiceLine></Items></Invoice>"""
FACTURAE = f"""<fe:Facturae xmlns:fe="http://www.facturae.es/Facturae/2009/v3.2/Facturae">
<FileHeader><InvoiceIssuerType>EM</InvoiceIssuerType></FileHeader>
<Parties><SellerParty><Individual><Name>Inés</Name><FirstSurname>Peña</FirstSurname></Individual></SellerParty>
<BuyerParty><LegalEntity><CorporateName>Acme Ltd</CorporateName></LegalEntity></BuyerParty></Parties>
<Invoices>{FACTURAE_INVOICE}</Invoices></fe:Facturae>"""

ISDOC = """<Invoice xmlns="http://isdoc.cz/namespace/2013"><DocumentType>1</DocumentType><ID>FV-7</ID>
<IssueDate>2025-03-07</IssueDate><LocalCurrencyCode>CZK</LocalCurrencyCode>
<AccountingSupplierParty><Party><PartyName><Name>Šrouby Dvořák</Name></PartyName></Party></AccountingSupplierParty>
<OrderReferences><OrderReference><SalesOrderID>OURS-1</SalesOrderID><ExternalOrderID>PO-7</ExternalOrderID>
</OrderReference></OrderReferences>
<InvoiceLines><InvoiceLine><InvoicedQuantity>4</InvoicedQuantity><LineExtensionAmount>2500</LineExtensionAmount>
 <UnitPrice>625</UnitPrice><Item><Description>Šrouby</Description></Item></InvoiceLine></InvoiceLines>
<TaxTotal><TaxSubTotal><TaxAmount>525</TaxAmount><TaxCategory><Percent>21</Percent></TaxCategory></TaxSubTotal>
</TaxTotal><LegalMonetaryTotal><TaxExclusiveAmount>2500</TaxExclusiveAmount><TaxInclusiveAmount>3025</TaxInclusiveAmount>
 <AlreadyClaimedTaxInclusiveAmount>500</AlreadyClaimedTaxInclusiveAmount><PaidDepositsAmount>250</PaidDepositsAmount>
 <PayableAmount>2275</PayableAmount></LegalMonetaryTotal></Invoice>"""

SPECIMENS = {
    "cii": CII,
    "ubl": UBL,
    "fatturapa": FATTURA,
    "fatturapa_simplified": SIMPLIFIED_FATTURA,
    "ksef": KSEF,
    "cfdi": CFDI,
    "nfe": NFE,
    "facturae": FACTURAE,
    "isdoc": ISDOC,
}


def changed(xml, **texts):
    """The XML with new texts in the elements of these names. None removes an element."""
    for name, text in texts.items():
        element = "" if text is None else f"<{name}>{text}</{name}>"
        xml, count = re.subn(f"<{name}>.*?</{name}>", element, xml, flags=re.S)
        assert count, name
    return xml


def added(xml, parent, elements):
    """The XML with more elements at the end of the first `parent`."""
    assert f"</{parent}>" in xml
    return xml.replace(f"</{parent}>", f"{elements}</{parent}>", 1)


def parse(xml):
    return validate(parse_einvoice(xml.encode()))


def stated(invoice):
    """The fields that have a value, as texts."""
    return {name: to_text(value) for name, value in invoice.values.items() if value is not None}


def verdict(xml):
    """The document type and the codes of the reasons."""
    invoice = parse(xml)
    return invoice.document_type, *(reason.code for reason in invoice.reasons)


def amounts(xml):
    """The total and the amount due of an invoice that must be `ok`."""
    invoice = parse(xml)
    assert invoice.reasons == ()
    return to_text(invoice.total.value), to_text(invoice.amount_due.value)
