{% macro ratio(num, den) -%}
    ({{ num }}) * 1.0 / nullif({{ den }}, 0)
{%- endmacro %}

{% macro dollars(col) -%}
    ({{ col }} / 100.0)
{%- endmacro %}
