{% macro ratio(num, den) -%}
  ({{ num }}) / NULLIF({{ den }}, 0)
{%- endmacro %}

{% macro trailing_days(n) -%}
  OVER (PARTITION BY turbine_id ORDER BY obs_date RANGE BETWEEN INTERVAL {{ n - 1 }} DAYS PRECEDING AND CURRENT ROW)
{%- endmacro %}
