invoice_id: Invoice identifier.
client_id: Identifier of the seller who holds the facility.
debtor_id: Identifier of the buyer who owes the invoice.
uploaded_at: Timestamp the invoice was offered for funding; unique, and the moment of scoring.
invoice_date: Issue date on the invoice.
due_date: Due date on the invoice.
delivery_date: Actual or scheduled delivery date as printed on the invoice.
settled_date: Date the debtor's final payment arrived.
currency: Invoice currency (EUR, GBP, SEK, PLN, HUF, USD).
face_value: Gross invoice value in the invoice currency.
freight_charge: Freight included in the invoice, in the invoice currency.
po_value: Gross value of the matching purchase order in the invoice currency; empty if none was supplied.
fx_to_eur: Euros per unit of invoice currency at upload.
debtor_limit: Approved credit limit on the debtor at upload, EUR.
line_count: Number of invoice lines.
has_pod: 1 if proof of delivery came with the upload, else 0.
early_pay_discount: Prompt payment discount offered on the invoice, percent (2 means 2%).
debtor_nace: Four-digit NACE industry code of the debtor.
client_nace: Four-digit NACE industry code of the client.
facility_start: Date the client's facility opened.
annual_turnover: Client's annual sales at onboarding, thousands of EUR.
standard_terms: Client's standard payment terms at onboarding, days.
contract_basis: Client's usual basis of sale at onboarding (FIRM, SOR sale or return, STAGE).
diluted: Target. 1 if credit notes and short payments had exceeded 5% of face value by settlement, else 0.
