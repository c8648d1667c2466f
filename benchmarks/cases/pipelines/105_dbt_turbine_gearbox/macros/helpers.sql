{% macro ratio(num, den) -%}
    ({{ num }}) / nullif({{ den }}, 0)
{%- endmacro %}

{% macro day_window(back, ahead=0) -%}
    over (partition by turbine_id order by unix_date(scada_date)
          range between {{ back }} preceding and {{ ahead }} following)
{%- endmacro %}
