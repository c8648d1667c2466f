{% macro ratio(top, bottom) -%}
    (cast({{ top }} as numeric) / nullif({{ bottom }}, 0))
{%- endmacro %}
