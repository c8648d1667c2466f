{% macro safe_ratio(top, bottom) -%}
    (1.0 * ({{ top }}) / nullif({{ bottom }}, 0))
{%- endmacro %}
