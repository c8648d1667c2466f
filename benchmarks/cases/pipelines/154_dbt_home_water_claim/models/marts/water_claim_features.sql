with terms as (select * from {{ ref('stg_policy_terms') }}),
     props as (select * from {{ ref('stg_properties') }}),
     hist  as (select * from {{ ref('int_claim_history') }}),
     dist  as (select * from {{ ref('int_district_experience') }}),
     env   as (select * from {{ source('geo', 'district_environment') }})

select
    t.term_id,

    year(t.term_start) - p.year_built                        as building_age,
    iff(p.property_type = 'FLAT', 1, 0)                      as is_flat,
    div0(p.bathrooms, p.bedrooms)                            as bathrooms_per_bedroom,
    div0(t.occupants, p.bathrooms)                           as occupants_per_bathroom,
    p.floor_area * 0.092903                                  as floor_area_m2,
    div0(t.buildings_sum_insured, p.floor_area)              as sum_insured_per_m2,
    div0(t.contents_sum_insured,
         t.contents_sum_insured + t.buildings_sum_insured)   as contents_share,

    t.compulsory_excess + t.voluntary_excess                 as total_excess,
    div0(t.voluntary_excess, t.buildings_sum_insured)        as voluntary_excess_to_cover,
    datediff(month, t.first_inception, t.term_start) / 12    as tenure_years,
    iff(t.unoccupied_days > 30, 1, 0)                        as long_unoccupancy,
    iff(t.leak_detector, 1, 0)                               as has_leak_detector,
    case when t.title in ('Mrs', 'Ms', 'Miss') then 1
         when t.title = 'Mr' then 2
         else 0 end                                          as proposer_group,

    iff(e.water_hardness > 200, 1, 0)                        as hard_water,
    e.frost_days * t.unoccupied_days / 365                   as unattended_frost_days,
    d.relativity                                             as district_factor,

    coalesce(h.n_all, 0)                                     as claims_5y,
    coalesce(h.n_water, 0)                                   as water_claims_5y,
    datediff(day, h.last_loss, t.term_start)                 as days_since_loss,
    ln(1 + coalesce(h.paid_all, 0))                          as log_paid_5y,
    coalesce(h.top_water, 0)                                 as largest_water_claim,

    t.eow_claim
from terms t
join props p     on p.property_id = t.property_id
left join hist h on h.term_id = t.term_id
left join dist d on d.postcode_district = t.postcode_district
left join env e  on e.postcode_district = t.postcode_district
