{% set analytes = ['sodium', 'creatinine'] %}

select
    encounter_id,
    {% for a in analytes -%}
    min({{ a }}) as {{ a }}_min,
    max({{ a }}) as {{ a }}_max,
    {% endfor -%}
    max(sodium - chloride - bicarbonate) as anion_gap,
    count(*) as n_panels
from {{ source('ehr', 'chemistry') }}
group by 1
