{% macro ratio(a, b) -%}
  (({{ a }}) * 1.0 / NULLIF({{ b }}, 0))
{%- endmacro %}

{% macro trailing(days) -%}
  OVER (PARTITION BY pump_id ORDER BY log_date
        RANGE BETWEEN INTERVAL {{ days - 1 }} DAY PRECEDING AND CURRENT ROW)
{%- endmacro %}
