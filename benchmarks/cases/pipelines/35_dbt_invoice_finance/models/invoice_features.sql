-- Scored when the seller asks us to fund an invoice (requested_on).
select i.invoice_id
     , i.requested_on

     , ln(i.face_value) as log_face_value
     , i.due_on - i.issued_on as payment_terms_days
     , i.requested_on - i.issued_on as invoice_age_days
     , {{ ratio('i.advance_requested', 'i.face_value') }} as advance_rate
     , i.advance_requested * i.discount_margin_bps / 10000.0 * (i.due_on - i.requested_on) / 365.0 as expected_margin_income
     , case when i.po_number is not null then 1 else 0 end as has_purchase_order
     , case when extract(month from i.due_on) in (8, 12) then 1 else 0 end as due_in_holiday_month
     , {{ ratio('i.credit_notes_total', 'i.face_value') }} as dilution_rate

     , (i.requested_on - s.incorporated_on) / 365.25 as seller_years_trading
     , abs(s.seller_sic - d.debtor_sic) as sector_distance
     , {{ ratio('a.current_assets - a.inventory', 'a.current_liabilities') }} as quick_ratio
     , {{ ratio('a.ebitda', 'a.turnover') }} as ebitda_margin
     , {{ ratio('a.ebitda', 'a.interest_expense') }} as interest_cover
     , 365 * {{ ratio('a.trade_receivables', 'a.turnover') }} as days_sales_outstanding
     , {{ ratio('a.turnover', 'a.employees') }} as turnover_per_employee_k
     , {{ ratio('i.face_value', 'a.turnover * 1000') }} as invoice_share_of_turnover
     , a.borrowings + i.advance_requested as pro_forma_debt
     , i.requested_on - a.period_end as accounts_staleness_days

     , coalesce(t.n_earlier, 0) as debtor_prior_invoices
     , coalesce(t.n_sellers, 0) as debtor_seller_count
     , coalesce(i.requested_on - t.first_seen, 0) as debtor_days_known
     , {{ ratio('i.face_value', 't.mean_face') }} as size_vs_debtor_norm
     , {{ ratio('coalesce(t.open_face, 0) + i.face_value', 'i.debtor_limit') }} as debtor_limit_usage
     , t.mean_slip as debtor_mean_days_beyond_terms
     , avg(i.unpaid_60) over (partition by i.seller_id order by i.requested_on
                              rows between 19 preceding and current row) as seller_ledger_quality

     , i.unpaid_60
  from {{ source('lending', 'invoices') }} i
  join {{ source('lending', 'sellers') }} s on s.seller_id = i.seller_id
  join {{ source('lending', 'debtors') }} d on d.debtor_id = i.debtor_id
  left join {{ ref('seller_accounts_asof') }} a on a.invoice_id = i.invoice_id
  left join {{ ref('debtor_track_record') }} t on t.invoice_id = i.invoice_id
