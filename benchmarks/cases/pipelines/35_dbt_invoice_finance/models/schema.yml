version: 2
sources:
- name: lending
  schema: lending
  tables:
  - name: invoices
    description: Invoices offered for funding.
    columns:
    - name: invoice_id
      description: Platform identifier of the invoice.
    - name: seller_id
      description: Client business that raised the invoice.
    - name: debtor_id
      description: Business that owes the invoice.
    - name: issued_on
      description: Invoice date.
    - name: requested_on
      description: Date funding was requested and the decision made.
    - name: due_on
      description: Contractual due date printed on the invoice.
    - name: paid_on
      description: Date the debtor paid in full; null if unpaid.
    - name: face_value
      description: Invoice amount as issued, in pounds.
    - name: advance_requested
      description: Advance the seller asked for, in pounds.
    - name: discount_margin_bps
      description: Annual margin in the seller's facility agreement at the request date, in basis points.
    - name: po_number
      description: Purchase order reference supplied with the request; null if none.
    - name: credit_notes_total
      description: Credit notes raised against this invoice between funding and close-out, in pounds.
    - name: debtor_limit
      description: Exposure limit for the debtor at the request date, in pounds.
    - name: unpaid_60
      description: 1 if the invoice was still unpaid 60 days after its due date, else 0.
  - name: sellers
    description: Client businesses.
    columns:
    - name: seller_id
      description: Client business that raised the invoice.
    - name: incorporated_on
      description: Date the seller was incorporated.
    - name: seller_sic
      description: Five-digit standard industrial classification code of the seller.
  - name: debtors
    description: Customers of our clients.
    columns:
    - name: debtor_id
      description: Business that owes the invoice.
    - name: debtor_sic
      description: Five-digit standard industrial classification code of the debtor.
  - name: filed_accounts
    description: Annual accounts filed by sellers.
    columns:
    - name: seller_id
      description: Client business that raised the invoice.
    - name: period_end
      description: Last day of the financial year.
    - name: filed_on
      description: Date the accounts became publicly available.
    - name: turnover
      description: Revenue for the year, in thousands of pounds.
    - name: ebitda
      description: Earnings before interest, tax, depreciation and amortisation for the year, in thousands of pounds.
    - name: interest_expense
      description: Interest payable for the year, in thousands of pounds.
    - name: current_assets
      description: Current assets at period end, in thousands of pounds.
    - name: inventory
      description: Stock at period end, in thousands of pounds.
    - name: current_liabilities
      description: Creditors due within a year at period end, in thousands of pounds.
    - name: trade_receivables
      description: Trade debtors at period end, in thousands of pounds.
    - name: borrowings
      description: Loans and overdrafts at period end, in thousands of pounds.
    - name: employees
      description: Average number of employees in the year.
models:
- name: invoice_features
  description: One row per funding request, for the non-payment model.
  columns:
  - name: invoice_id
    tests:
    - unique
    - not_null
