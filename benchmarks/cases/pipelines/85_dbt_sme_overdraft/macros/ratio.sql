{% macro ratio(num, den) -%}
    (1.0 * ({{ num }}) / nullif({{ den }}, 0))
{%- endmacro %}
