{% macro ratio(num, den) -%}
    ({{ num }}) / nullif({{ den }}, 0)
{%- endmacro %}

{% macro trailing(days) -%}
    over (partition by turbine_id order by obs_day range between interval {{ days - 1 }} days preceding and current row)
{%- endmacro %}
