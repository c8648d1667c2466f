{% macro ratio(top, bottom) -%}
  (({{ top }}) / NULLIF({{ bottom }}, 0))
{%- endmacro %}
