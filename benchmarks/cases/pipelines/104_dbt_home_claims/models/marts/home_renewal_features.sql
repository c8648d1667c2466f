{% set perils = ['water', 'theft', 'storm'] %}

with terms as (

    select * from {{ ref('stg_policy_terms') }}

),

prior_claims as (

    select
        t.term_id,
        count(c.claim_id) as n_claims,
        {% for p in perils -%}
        sum(iff(c.peril = '{{ p }}', 1, 0)) as n_{{ p }},
        {% endfor -%}
        sum(iff(c.settled_on < t.term_start, c.settled_amount, 0)) as settled_total,
        max(c.reported_on) as last_reported_on
    from terms t
    left join {{ ref('stg_claims') }} c
        on  c.policy_id = t.policy_id
        and c.reported_on < t.term_start
        and c.reported_on >= dateadd(year, -{{ var('claims_lookback_years') }}, t.term_start)
    group by 1

)

select
    t.term_id,

    datediff(day, t.first_inception, t.term_start) / 365.25         as tenure_years,
    t.buildings_cover + t.contents_cover                            as total_sum_insured,
    t.buildings_cover / nullif(t.rebuild_cost, 0)                   as cover_adequacy,
    t.valuables_cover / nullif(t.contents_cover, 0)                 as valuables_share,
    t.voluntary_excess + t.compulsory_excess                        as total_excess,
    t.voluntary_excess / nullif(t.buildings_cover, 0)               as excess_to_cover,
    t.ncd_years - t.opening_ncd                                     as ncd_movement,

    year(t.term_start) - t.year_built                               as building_age,
    year(t.term_start) - coalesce(t.roof_year, t.year_built)        as roof_age,
    iff(t.roof_type in ('FLAT', 'THATCH'), 1, 0)                    as non_standard_roof,
    t.rebuild_cost / nullif(t.floor_area, 0)                        as rebuild_per_sqm,
    t.floor_area / nullif(t.plot_area * 10000, 0)                   as plot_ratio,
    t.bathrooms / nullif(t.bedrooms, 0)                             as baths_per_bedroom,
    t.has_alarm::int + t.has_leak_sensor::int                       as protection_devices,
    t.unoccupied_days / 365                                         as unoccupied_share,
    iff(t.holder_code = 'M' and t.unoccupied_days > 30, 1, 0)       as occupancy_segment,
    t.site_elevation - t.flood_level                                as flood_freeboard,
    iff(t.river_distance < 0.25, 1, 0)                              as within_250m_of_river,

    pc.n_claims                                                     as prior_claim_count,
    {% for p in perils -%}
    pc.n_{{ p }}                                                    as prior_{{ p }}_claims,
    {% endfor -%}
    ln(1 + pc.settled_total)                                        as log_prior_settled,
    datediff(day, pc.last_reported_on, t.term_start)                as days_since_last_claim,
    avg(t.had_claim) over (
        partition by t.policy_id
        order by t.term_start
        rows between 3 preceding and current row
    )                                                               as policy_experience,

    t.had_claim
from terms t
join prior_claims pc on pc.term_id = t.term_id
