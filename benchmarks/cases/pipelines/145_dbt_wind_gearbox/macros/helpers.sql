{% macro ratio(top, bottom) -%}
    ({{ top }}) / nullif({{ bottom }}, 0)
{%- endmacro %}

{% macro last_n_days(n) -%}
    over (partition by turbine_id order by scada_date rows between {{ n - 1 }} preceding and current row)
{%- endmacro %}
