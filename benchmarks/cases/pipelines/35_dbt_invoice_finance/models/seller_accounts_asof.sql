-- Most recent filed accounts for each funding request.
with ranked as (
    select i.invoice_id
         , a.period_end
         , a.turnover
         , a.ebitda
         , a.interest_expense
         , a.current_assets
         , a.inventory
         , a.current_liabilities
         , a.trade_receivables
         , a.borrowings
         , a.employees
         , row_number() over (partition by i.invoice_id order by a.filed_on desc) as rn
      from {{ source('lending', 'invoices') }} i
      join {{ source('lending', 'filed_accounts') }} a
        on a.seller_id = i.seller_id
       and a.filed_on < i.requested_on
)
select * from ranked where rn = 1
