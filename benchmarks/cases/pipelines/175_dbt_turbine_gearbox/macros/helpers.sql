{% macro ratio(num, den) -%}
    ({{ num }}) / NULLIF({{ den }}, 0)
{%- endmacro %}

{% macro last_n_days(n) -%}
    OVER (PARTITION BY turbine_id ORDER BY obs_day ROWS BETWEEN {{ n - 1 }} PRECEDING AND CURRENT ROW)
{%- endmacro %}
