with ranked as (

    select
        apps.application_id,
        fin.*,
        row_number() over (
            partition by apps.application_id
            order by fin.fiscal_year_end desc
        ) as recency
    from {{ source('lending', 'applications') }} as apps
    inner join {{ source('lending', 'financials') }} as fin
        on apps.business_id = fin.business_id
        and fin.received_date < apps.decision_date

)

select * from ranked
where recency = 1
