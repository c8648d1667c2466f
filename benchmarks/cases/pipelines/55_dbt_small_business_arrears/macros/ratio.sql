{% macro ratio(top, bottom) -%}
    CAST({{ top }} AS DOUBLE PRECISION) / NULLIF({{ bottom }}, 0)
{%- endmacro %}
