{% macro ratio(num, den) -%}
    ({{ num }}) / nullif({{ den }}, 0)
{%- endmacro %}

{% macro to_pounds(col) -%}
    ({{ col }} / 100.0)
{%- endmacro %}
