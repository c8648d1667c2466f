-- Card behavioural scorecard: characteristics table (PostgreSQL 15)
-- One row per account and observation date. Scored after close of business on obs_date.

drop table if exists risk.card_behaviour_chars;

create table risk.card_behaviour_chars as
with stmt as (
    select b.account_id, b.obs_date,
           s.closing_balance, s.credit_limit, s.payments_received, s.opening_balance,
           s.interest_charged, s.late_fee, s.days_past_due,
           row_number() over (partition by b.account_id, b.obs_date
                              order by s.statement_date desc) as rn
    from risk.score_base b
    join cards.statements s
      on s.account_id = b.account_id
     and s.statement_date <= b.obs_date
     and s.statement_date > b.obs_date - interval '12 months'
),
stmt_agg as (
    select account_id, obs_date,
           max(closing_balance) filter (where rn = 1)            as bal_now,
           max(closing_balance) filter (where rn = 4)            as bal_3_back,
           max(credit_limit) filter (where rn = 1)               as limit_now,
           max(closing_balance / nullif(credit_limit, 0))        as util_peak,
           sum(payments_received) filter (where rn <= 6)         as paid_6,
           sum(opening_balance) filter (where rn <= 6)           as owed_6,
           sum(interest_charged + late_fee)                      as charges_12,
           max(days_past_due)                                    as dpd_peak,
           count(*) filter (where days_past_due >= 30)           as cycles_30,
           count(*) filter (where closing_balance > credit_limit) as cycles_over
    from stmt
    group by 1, 2
),
txn as (
    select b.account_id, b.obs_date,
           count(*) filter (where t.txn_type = 'PURCHASE')           as n_purch,
           sum(t.txn_amount) filter (where t.txn_type = 'PURCHASE')  as purch_amt,
           sum(t.txn_amount) filter (where t.txn_type = 'CASH')      as cash_amt,
           sum(t.txn_amount) filter (where t.txn_type = 'PURCHASE' and t.mcc = 7995) as betting_amt,
           count(distinct t.mcc)                                     as n_mcc,
           avg(t.mcc) filter (where t.txn_type = 'PURCHASE')         as mcc_mix,
           max(t.posted_date)                                        as last_posted
    from risk.score_base b
    join cards.transactions t
      on t.account_id = b.account_id
     and t.posted_date between b.obs_date - 89 and b.obs_date
    group by 1, 2
)
select
    b.account_id,
    b.obs_date,

    (b.obs_date - a.open_date) / 30.4375                         as months_on_book,
    sa.bal_now / nullif(sa.limit_now, 0)                         as utilisation,
    sa.util_peak                                                 as peak_utilisation_12m,
    sa.limit_now - sa.bal_now                                    as open_to_buy,
    (sa.bal_now - sa.bal_3_back) / nullif(sa.limit_now, 0)       as balance_growth_3m,
    sa.paid_6 / nullif(sa.owed_6, 0)                             as payment_rate_6m,
    sa.charges_12                                                as finance_charges_12m,
    sa.dpd_peak                                                  as worst_dpd_12m,
    sa.cycles_30                                                 as cycles_30dpd_12m,
    sa.cycles_over                                               as cycles_overlimit_12m,

    coalesce(x.n_purch, 0)                                       as purchases_90d,
    x.purch_amt / 100.0 / nullif(x.n_purch, 0)                   as avg_ticket_90d,
    coalesce(x.cash_amt, 0) / nullif(sa.limit_now, 0)            as cash_share_of_limit_90d,
    coalesce(x.betting_amt, 0)::numeric / nullif(x.purch_amt, 0) as betting_share_90d,
    coalesce(x.n_mcc, 0)                                         as merchant_categories_90d,
    x.mcc_mix                                                    as spend_profile_90d,
    coalesce(b.obs_date - x.last_posted, 90)                     as days_inactive,

    sa.limit_now / nullif(a.stated_income, 0)                    as limit_to_income,
    (a.housing_status = 'OWN')::int
      + (a.years_at_address >= 3)::int
      + (a.mar_cd = 'M')::int                                    as stability_points,
    bq.inquiries_6m                                              as bureau_inquiries,
    bq.revolving_debt / nullif(a.stated_income, 0)               as revolving_debt_to_income,
    bs.bureau_score - a.origination_score                        as score_drift,

    b.default_12m
from risk.score_base b
join cards.accounts a on a.account_id = b.account_id
left join stmt_agg sa on sa.account_id = b.account_id and sa.obs_date = b.obs_date
left join txn x       on x.account_id = b.account_id and x.obs_date = b.obs_date
left join lateral (
    select p.inquiries_6m, p.revolving_debt
    from bureau.pulls p
    where p.account_id = b.account_id and p.pull_date <= b.obs_date
    order by p.pull_date desc
    limit 1
) bq on true
left join lateral (
    select p.bureau_score
    from bureau.pulls p
    where p.account_id = b.account_id and p.bureau_score is not null
    order by p.pull_date desc
    limit 1
) bs on true
where b.obs_date between date '2021-01-31' and date '2023-12-31';
