-- How the debtor has handled earlier invoices on the platform.
select i.invoice_id
     , count(*) as n_earlier
     , count(distinct h.seller_id) as n_sellers
     , avg(h.face_value) as mean_face
     , min(h.requested_on) as first_seen
     , sum(case when h.paid_on is null or h.paid_on >= i.requested_on then h.face_value else 0 end) as open_face
     , avg(case when h.paid_on < i.requested_on then h.paid_on - h.due_on end) as mean_slip
  from {{ source('lending', 'invoices') }} i
  join {{ source('lending', 'invoices') }} h
    on h.debtor_id = i.debtor_id
   and h.requested_on < i.requested_on
 group by i.invoice_id
